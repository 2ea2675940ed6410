kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - plugin: {configMapRef: {name: cases}}
  template:
    metadata:
      name: a
    spec: {project: default}
