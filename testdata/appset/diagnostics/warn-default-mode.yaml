kind: ApplicationSet
metadata: {name: apps}
spec:
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: '{{region}}'
    spec: {project: default, destination: {namespace: '{{.region}}', name: '{{cluster}}'}}
