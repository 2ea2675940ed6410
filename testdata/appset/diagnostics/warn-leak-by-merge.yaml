kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - merge:
      mergeKeys: [region]
      generators:
      - matrix:
          generators:
          - list: {elements: [{sizing: {tier: small}}]}
          - list: {elements: [{region: eu}, {region: us}]}
      - list: {elements: [{region: eu, sizing: {tier: large}}]}
  template:
    metadata:
      name: '{{.region}}-{{.sizing.tier}}'
    spec: {project: default}
