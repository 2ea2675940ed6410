kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default}
  templatePatch: |
    spec:
      destination:
        name: {{.region}}
        namespace: {{.regions}}
