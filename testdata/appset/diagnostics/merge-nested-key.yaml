kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - merge:
      mergeKeys: [a.b]
      generators:
      - list: {elements: [{a: {b: 1}}, {a: {b: 2}}]}
      - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: a
    spec: {project: default}
