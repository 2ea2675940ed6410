apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: generator-template, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements: [{env: own}]
      template:
        metadata:
          name: 'special-{{.env}}'
          labels: {a: generator, b: ''}
        spec:
          project: ''
          destination: {namespace: elsewhere}
          source:
            repoURL: ''
            path: other
            helm: {valueFiles: [own.yaml], valuesObject: {own: 1}}
          syncPolicy: {automated: {prune: false}}
  - list: {elements: [{env: plain}]}
  template:
    metadata:
      name: 'app-{{.env}}'
      labels: {a: set, b: set, c: set}
    spec:
      project: default
      destination: {server: 'https://kubernetes.default.svc', namespace: shop}
      source:
        repoURL: LAB_REPO
        path: chart
        helm: {valueFiles: [set.yaml], releaseName: '{{.env}}', valuesObject: {set: 2}}
      syncPolicy: {automated: {prune: true, selfHeal: true}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: every-field, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{env: dev, none: ''}]}
  template:
    metadata:
      name: 'app-{{.env}}'
      namespace: ignored
      finalizers: [example.com/own]
      labels: {}
      annotations:
        empty: '{{.none}}'
    spec:
      project: default
      revisionHistoryLimit: 0
      destination: {name: in-cluster, namespace: '{{.none}}'}
      info: [{name: a, value: '{{.none}}'}]
      ignoreDifferences: [{group: '', kind: Service, jsonPointers: [/spec], jqPathExpressions: []}]
      syncPolicy:
        automated: {prune: false, enabled: true}
        syncOptions: [CreateNamespace=true]
        retry: {limit: 0, backoff: {duration: 5s, factor: 2}}
        managedNamespaceMetadata: {labels: {env: '{{.env}}'}}
      sources:
      - {repoURL: LAB_REPO, ref: values, name: '{{.env}}'}
      - repoURL: LAB_REPO
        helm:
          skipCrds: false
          parameters: [{name: a, value: '{{.none}}', forceString: false}]
          fileParameters: [{name: b, path: c}]
          valuesObject: {'{{.env}}': {size: 1000000, ratio: 1.0, gone: null, list: ['{{.env}}', null, yes]}}
      - repoURL: LAB_REPO
        kustomize:
          replicas: [{name: a, count: 2}, {name: b, count: '{{len .env}}'}]
          patches: [{patch: x, target: {kind: Service}, options: {allowNameChange: false}}]
      - {repoURL: LAB_REPO, directory: {recurse: true, jsonnet: {}}}
      - {repoURL: LAB_REPO, directory: {jsonnet: {tlas: [{name: a, value: ''}]}}}
      - repoURL: LAB_REPO
        plugin:
          env: [{name: A, value: ''}]
          parameters: [{name: s, string: ''}, {name: m, map: {k: '{{.env}}'}}, {name: l, array: ['{{.env}}']}]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: hydrator, namespace: argocd}
spec:
  generators:
  - list: {elements: [{env: dev}]}
  template:
    metadata:
      name: '{{env}}'
    spec:
      project: default
      sourceHydrator:
        drySource: {repoURL: LAB_REPO, targetRevision: HEAD, path: 'apps/{{env}}'}
        syncSource: {targetBranch: 'env/{{env}}', path: out}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: patch-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {env: dev, auto: false, files: []}
      - {env: prod, auto: true, files: [a.yaml, b.yaml], labels: {team: shop, tier: '1'}}
  template:
    metadata:
      name: '{{.env}}'
      annotations:
        {kept: 'yes', removed: 'yes'}
    spec:
      project: default
      source: {repoURL: LAB_REPO, path: chart, helm: {valueFiles: [base.yaml], releaseName: shop}}
  templatePatch: |
    metadata:
      annotations: {removed: null}
      finalizers: [example.com/extra]
      {{- with .labels }}
      labels: {{- toYaml . | nindent 4 }}
      {{- end }}
    spec:
      project: other
      source:
        helm:
          valueFiles:
          {{- range .files }}
          - {{ . }}
          {{- end }}
    {{- if .auto }}
      syncPolicy: {automated: {prune: {{ .auto }}}}
    {{- end }}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: patch-default-json, namespace: argocd}
spec:
  generators:
  - list: {elements: [{env: dev, limit: '3'}]}
  template:
    metadata:
      name: '{{env}}'
      finalizers: [example.com/a, example.com/b, example.com/c]
    spec: {project: default}
  templatePatch: '{"metadata": {"finalizers": ["example.com/d", "example.com/b"]}, "spec": {"revisionHistoryLimit": {{limit}}}}'
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: patch-directives, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{env: dev}]}
  template:
    metadata:
      name: '{{.env}}'
      labels: {a: b}
    spec:
      project: default
      destination: {server: 'https://kubernetes.default.svc', namespace: shop}
      sources: [{repoURL: LAB_REPO, path: a}, {repoURL: LAB_REPO, path: b}]
  templatePatch: |
    metadata:
      labels: {$patch: replace, c: d}
    spec:
      destination: {$patch: replace, name: '{{.env}}'}
      sources: [{repoURL: LAB_REPO, path: c}]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: patch-empty, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{env: dev}]}
  template:
    metadata:
      name: '{{.env}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  templatePatch: '{{if .auto}}spec: {syncPolicy: {automated: {}}}{{end}}'
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: changed-parameters-last, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{id: a}]}
  template:
    metadata:
      name: '{{$_ := set . "extra" "kept"}}{{.id}}'
    spec:
      project: default
      destination: {namespace: '{{.extra}}'}
