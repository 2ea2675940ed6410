kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{defaults: {tier: small}}]}
      - list: {elements: [{region: eu, own: {tier: large}}, {region: us, own: {}}]}
  template:
    metadata:
      name: '{{.region}}-{{(mergeOverwrite .defaults .own).tier}}'
    spec: {project: default}
