resources: [service.yaml]
labels: [{pairs: {a: b}}]
configMapGenerator: [{name: c}]
