apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  source:
    repoURL: REPOSITORY
    path: .
    kustomize:
      version: "VERSION"
      namePrefix: prod-
      nameSuffix: -v2
      namespace: shop
      images: ["nginx:1.10", "web=registry.example/$ARGOCD_APP_NAME@sha256:12ab"]
      replicas: [{name: web, count: 3}]
      commonLabels: {app: $ARGOCD_APP_NAME, release: "1.10", stable: "yes"}
      labelWithoutSelector: SWITCH
      labelIncludeTemplates: SWITCH
      forceCommonLabels: SWITCH
      commonAnnotations: {owner: "team: a, b", source: "https://git.example/$ARGOCD_APP_NAME"}
      forceCommonAnnotations: true
      commonAnnotationsEnvsubst: SWITCH
      patches:
      - target: {kind: Deployment}
        patch: |-
          - {op: add, path: /spec/paused, value: true}
      components: [components/monitoring, components/missing]
      ignoreMissingComponents: true
      kubeVersion: "1.30.0"
      apiVersions: [example.com/v1]
