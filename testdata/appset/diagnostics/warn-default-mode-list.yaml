kind: ApplicationSet
metadata: {name: apps}
spec:
  generators:
  - git: {repoURL: REPO, directories: [{path: apps/web}], values: {tier: small}}
  template:
    metadata: {name: a, annotations: {all: '{{values}}'}}
    spec: {project: default}
