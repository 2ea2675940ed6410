kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: us}]}
      - git: {repoURL: REPO, directories: [{path: 'app/*'}]}
  template:
    metadata:
      name: a
    spec: {project: default}
