apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-detected, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: kustomize/overlay
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-edits, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: kustomize/overlay
    kustomize:
      namePrefix: a-
      nameSuffix: -z
      namespace: moved
      images: ['registry.example.com/web=mirror.example.com/web:$ARGOCD_APP_NAME']
      replicas: [{name: web, count: '3'}]
      commonLabels: {from: '${ARGOCD_APP_NAMESPACE}$ABSENT'}
      commonAnnotations: {owner: 'a:b,$ARGOCD_APP_NAME'}
      forceCommonAnnotations: true
      components: [../extra, ../absent]
      ignoreMissingComponents: true
      patches:
      - target: {kind: Deployment}
        patch: |
          - {op: add, path: /spec/paused, value: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-labels, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: kustomize/base
    kustomize:
      commonLabels: {team: shop}
      labelWithoutSelector: true
      labelIncludeTemplates: true
      commonAnnotations: {path: '$ARGOCD_APP_SOURCE_PATH $$ $ $1x'}
      commonAnnotationsEnvsubst: true
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: overridden, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: kustomize/overlay
    kustomize: {namePrefix: kept-}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-detected, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: chart
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-values, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: chart
    helm:
      releaseName: release
      namespace: charted
      skipCrds: true
      skipTests: true
      kubeVersion: 1.30.2
      apiVersions: [example.com/v1]
      valueFiles: [env/a.yaml, 'env/*.yaml', /overrides/prod.yaml, absent.yaml]
      ignoreMissingValueFiles: true
      values: 'ignored: true'
      valuesObject: {capabilities: true, nested: {word: 'yes', size: 1000000}}
      parameters:
      - {name: typed, value: '1'}
      - {name: text, value: '1', forceString: true}
      - {name: commas, value: 'a,$ARGOCD_APP_NAME'}
      - {name: list, value: '{a,b}'}
      fileParameters: [{name: notes, path: env/notes.txt}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: directory-detected, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: plain
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: directory-filtered, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: plain
    directory: {recurse: true, include: '{*.yml,*.yaml}', exclude: 'more/d*'}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: several-sources, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  sources:
  - {repoURL: LAB_REPO, ref: shared}
  - repoURL: LAB_REPO
    path: chart
    helm: {valueFiles: [$shared/overrides/prod.yaml], values: 'order: inline', skipCrds: true}
  - {repoURL: LAB_REPO, path: apps/api}
  - {repoURL: LAB_REPO, path: kustomize/base}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-chart, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: LAB_REPO
    path: kustomize/charted
    kustomize: {kubeVersion: 1.29.1, apiVersions: [example.com/v1]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: plugin-sources, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  sources:
  - repoURL: LAB_REPO
    path: mixed
    plugin:
      name: krmfn
      env: [{name: GREETING, value: 'from $ARGOCD_APP_NAMESPACE for $$5'}]
      parameters: [{name: images, array: ['registry.example.com/web:2.0']}]
  - repoURL: LAB_REPO
    path: chart
    plugin:
      name: krmfn
      env: [{name: LOVELY_HELM_VALUES, value: env/b.yaml}]
      parameters: [{name: lovely_helm_name, string: by-parameter}]
