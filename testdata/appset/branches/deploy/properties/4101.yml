title: One-page checkout
replicas: 1
