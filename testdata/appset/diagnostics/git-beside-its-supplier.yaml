kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: REPO
      files: [{path: 'sites/{{.region}}/config.json'}]
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default}
