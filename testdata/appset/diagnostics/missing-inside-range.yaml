kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: '{{range list (dict)}}{{.region}}{{end}}'
    spec: {project: default}
