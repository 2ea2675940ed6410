kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  - list: {elements: [{zone: a}]}
  template:
    metadata:
      name: 'app-{{.zone}}'
    spec: {project: default}
