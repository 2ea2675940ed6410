kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{a: x}]}
      - list: {elements: [{b: x}]}
      - list: {elements: [{c: x}]}
      - list: {elements: [{d: x}]}
      - list: {elements: [{e: x}]}
  template:
    metadata:
      name: app
    spec: {project: default}
