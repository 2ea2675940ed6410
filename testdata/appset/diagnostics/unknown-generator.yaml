kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - lsit: {elements: []}
  template:
    metadata:
      name: a
    spec: {project: default}
