kind: ApplicationSet
metadata: {name: apps}
spec:
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: us}]}
      - list: {elements: [{region: eu}]}
  template:
    metadata:
      name: a
    spec: {project: default}
