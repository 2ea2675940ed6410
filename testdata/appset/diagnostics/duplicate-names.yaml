kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: app
    spec: {project: default}
