# args: --offline
kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - pullRequest: {gitea: {owner: acme}}
  template:
    metadata:
      name: a
    spec: {project: default}
