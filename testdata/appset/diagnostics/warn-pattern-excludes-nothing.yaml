kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: REPO
      directories:
      - {path: apps/old/, exclude: true}
      - {path: apps/absent, exclude: true}
      - {path: 'apps/*'}
  template:
    metadata:
      name: '{{.path.basenameNormalized}}'
    spec: {project: default}
