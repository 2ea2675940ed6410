kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - git: {repoURL: REPO, files: [{path: 'sites/??/config.json'}]}
  template:
    metadata:
      name: '{{.site.name}}-{{.site.quota}}'
    spec: {project: default}
