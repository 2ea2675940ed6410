kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - merge:
      mergeKeys: [basename]
      generators:
      - git: {repoURL: REPO, directories: [{path: apps/web}], values: {tier: small}}
      - list: {elements: [{values: {tier: large}}]}
  template:
    metadata:
      name: '{{.values.tier}}'
    spec: {project: default}
