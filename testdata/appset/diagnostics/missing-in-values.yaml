kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: us}]}
      - git:
          repoURL: REPO
          files: [{path: 'sites/{{.region}}/config.json'}]
          values: {where: '{{.region}}'}
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default}
