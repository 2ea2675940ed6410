kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: '{{trunc (add 1 2) .region}}'
    spec: {project: default}
