kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list: {elements: [{code: eu}]}
      - matrix:
          generators:
          - list: {elements: [{region: '{{.code}}'}]}
          - git:
              repoURL: REPO
              files: [{path: 'sites/{{.region}}/config.json'}]
  template:
    metadata:
      name: '{{.site.name}}'
    spec: {project: default}
