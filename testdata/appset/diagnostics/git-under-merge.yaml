kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - merge:
      mergeKeys: [region]
      generators:
      - list: {elements: [{region: eu}, {region: us}]}
      - git:
          repoURL: REPO
          files: [{path: 'sites/{{.region}}/config.json'}]
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default}
