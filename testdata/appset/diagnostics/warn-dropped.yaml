kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: asia}, {region: africa}]}
      - git:
          repoURL: REPO
          files: [{path: 'sites/{{.region}}/config.json'}]
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default}
