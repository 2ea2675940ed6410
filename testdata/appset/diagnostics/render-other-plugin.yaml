# args: --render
kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{region: eu}, {region: us}]}
  template:
    metadata:
      name: '{{.region}}'
    spec: {project: default, source: {repoURL: REPO, path: chart, plugin: {name: other}}}
