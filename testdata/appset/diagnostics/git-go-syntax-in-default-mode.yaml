kind: ApplicationSet
metadata: {name: apps}
spec:
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: us}]}
      - git:
          repoURL: REPO
          files: [{path: 'sites/{{.region}}/config.json'}]
  template:
    metadata:
      name: '{{region}}'
    spec: {project: default}
