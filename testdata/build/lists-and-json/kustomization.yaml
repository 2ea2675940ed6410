resources: [list.yaml, object.json]
sortOptions: {order: fifo}
