apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-float-with-int, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{eq .size 3}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-int64-for-int, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{until (add 1 2)}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-null-for-text, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{upper .absent}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-field-of-null, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{.none.deeper}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-slice-of-text, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{slice "abc" 1}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-unknown-function-not-reached, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{if false}}{{nothing}}{{end}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-missing-in-condition, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{size: 3, none: null}]}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{if .absent}}{{end}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: refused-labels-as-dict, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters: {selector: {matchLabels: {env: staging}}}
  template:
    metadata:
      name: 'a'
      annotations:
        text: '{{dig "metadata" "labels" "env" "" .}}'
    spec: {project: default}
