kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{stage: dev, automatic: true}, {stage: prod}]}
  template:
    metadata:
      name: '{{.stage}}'
      labels: {team: shop}
    spec:
      project: default
      destination: {name: in-cluster}
      source: {repoURL: other, helm: {valuesObject: {tier: small, ingress: {host: a}, zones: [a]}}}
  templatePatch: |
    metadata: {labels: null}
    spec: {source: null}
