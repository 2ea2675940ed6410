kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: us}]}
      - matrix:
          generators:
          - list: {elements: [{folder: sites}]}
          - git:
              repoURL: REPO
              files: [{path: '{{.foldre}}/{{.region}}/config.json'}]
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default}
