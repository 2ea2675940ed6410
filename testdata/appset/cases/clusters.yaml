apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters-default, namespace: argocd}
spec:
  generators:
  - clusters: {values: {at: '{{server}}'}}
  template:
    metadata:
      name: '{{nameNormalized}}'
      annotations:
        all: '{{name}} {{project}} {{values.at}} {{metadata.labels.env}} {{metadata.annotations.example.com/owner}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters: {values: {at: '{{.server}}'}}
  template:
    metadata:
      name: '{{.nameNormalized}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters-selector, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters:
      selector: {matchExpressions: [{key: env, operator: In, values: [prod, staging]}]}
    selector: {matchLabels: {metadata.labels.region: eu}}
  template:
    metadata:
      name: '{{.nameNormalized}}'
      annotations:
        labels: '{{index .metadata.labels "env"}} [{{index .metadata.labels "absent"}}]'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters-flat-list, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters: {flatList: true, selector: {matchLabels: {env: prod}}, values: {id: '{{.nameNormalized}}'}}
  template:
    metadata:
      name: 'all'
      annotations:
        ids: '{{$ids := list}}{{range .clusters}}{{$ids = append $ids .values.id}}{{end}}{{sortAlpha $ids}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: decisions-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusterDecisionResource: {configMapRef: placement, name: chosen, values: {raw: '{{.name}}'}}
  template:
    metadata:
      name: '{{.name}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: decisions-default, namespace: argocd}
spec:
  generators:
  - clusterDecisionResource: {configMapRef: placement, name: chosen, values: {size: small}}
  template:
    metadata:
      name: '{{name}}'
      annotations:
        all: '{{server}} {{reason}} {{values.size}}'
    spec: {project: default}
