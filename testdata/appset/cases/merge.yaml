apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: merge-default, namespace: argocd}
spec:
  generators:
  - merge:
      mergeKeys: [server]
      generators:
      - clusters: {values: {size: small, cache: 'off'}}
      - clusters: {selector: {matchLabels: {env: prod}}, values: {size: large}}
      - list: {elements: [{server: 'https://staging.example.invalid', values.cache: 'on'}, {server: unmatched}]}
  template:
    metadata:
      name: '{{nameNormalized}}'
      annotations:
        all: '{{values.size}} {{values.cache}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: merge-go-deep, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - merge:
      mergeKeys: [id, zone]
      generators:
      - list: {elements: [{id: a, zone: 1, db: {host: h, port: 1, tls: true}, tags: [x]}, {id: a, zone: 2, db: {host: h}}]}
      - list: {elements: [{id: a, zone: 1, db: {port: 2, tls: false, host: ''}, tags: []}]}
      - list: {elements: [{id: a, zone: 2, db: null}]}
  template:
    metadata:
      name: '{{.id}}{{.zone}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: merge-of-matrix, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - merge:
      mergeKeys: [team]
      template:
        metadata: {labels: {from: merge}}
        spec: {project: '', destination: {}}
      generators:
      - matrix:
          generators:
          - list: {elements: [{team: shop}, {team: data}]}
          - list: {elements: [{size: small}]}
      - git:
          repoURL: LAB_REPO
          revision: HEAD
          files: [{path: 'teams/*.yaml'}]
        selector: {matchLabels: {team: shop}}
  template:
    metadata:
      name: '{{.team}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
