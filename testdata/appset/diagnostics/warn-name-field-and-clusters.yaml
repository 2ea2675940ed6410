kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - clusters: {}
  template:
    metadata:
      name: '{{.name}}/App'
    spec: {project: default, destintaion: {}}
