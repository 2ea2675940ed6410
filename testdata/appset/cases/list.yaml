apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-default, namespace: argocd}
spec:
  generators:
  - list:
      elements:
      - {env: dev, url: 'https://dev.example.invalid', values: {tier: small}}
      - {env: prod, url: 'https://prod.example.invalid', values: {tier: large}}
  template:
    metadata:
      name: 'shop-{{env}}'
      annotations:
        tier: '{{ values.tier }}'
        '{{env}}/key': a key is rendered too
        helm: '{{ .Release.Name }} and {{ $labels.pod }} stay'
    spec:
      project: default
      source: {repoURL: LAB_REPO, path: 'apps/{{env}}', targetRevision: HEAD}
      destination: {server: '{{url}}', namespace: shop}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {env: dev, replicas: 2, big: 1000000, ratio: 0.5, on: yes, n: 010, ports: [80, 443], db: {host: a, none: null}}
  template:
    metadata:
      name: 'shop-{{.env}}'
      annotations:
        all: '{{toJson .}}'
        printed: '{{.replicas}} {{.big}} {{.ratio}} {{.ports}} {{.db}} {{.db.none}} {{.absent}} {{.absent.deeper}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-elements-yaml, namespace: argocd}
spec:
  generators:
  - list:
      elements: [{env: first}]
      elementsYaml: |
        - {env: second, size: 3}
        - env: third
  template:
    metadata:
      name: '{{env}}'
      annotations:
        size: '{{size}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-selector, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {env: a, tier: web, site: {zone: eu}, size: 1}
      - {env: b, tier: db, site: {zone: eu}, size: 1}
      - {env: c, tier: web, site: {zone: us}, size: 1}
      - {env: d, tier: web, site: {zone: eu}, size: 1, paused: 'true'}
      - {env: e, tier: web, site: {zone: eu}, size: 2}
    selector:
      matchLabels: {site.zone: eu, size: '1'}
      matchExpressions:
      - {key: tier, operator: NotIn, values: [db]}
      - {key: paused, operator: DoesNotExist}
  template:
    metadata:
      name: '{{.env}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-side-by-side, namespace: argocd}
spec:
  generators:
  - list: {elements: [{env: b}]}
  - list: {elements: [{env: a}, {env: c}]}
    selector: {matchExpressions: [{key: env, operator: In, values: [a]}, {key: env, operator: Exists}]}
  template:
    metadata:
      name: '{{env}}'
    spec: {project: default}
  syncPolicy: {preserveResourcesOnDeletion: true}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-empty-element, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{}]}
  template:
    metadata:
      name: 'fixed'
      annotations:
        text: '{{.untouched}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: missingkey-zero, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters: {selector: {matchLabels: {env: prod}}}
  template:
    metadata:
      name: '{{.nameNormalized}}'
      annotations:
        label: '[{{.metadata.labels.absent}}]'
        top: '{{.absent}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=zero]
