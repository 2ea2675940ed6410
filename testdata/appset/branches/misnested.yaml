# Argo CD renders `{{.case_number}}` here before the plugin has run. krmfn prints a nesting that works.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: storefront
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - matrix:
          generators:
          - scmProvider:
              github:
                api: https://git.example.com
                organization: acme
                allBranches: true
                tokenRef: {secretName: tokens, key: forge}
              filters: [{repositoryMatch: ^storefront$}]
          - git:
              repoURL: https://git.example.com/acme/deploy.git
              revision: HEAD
              files: [{path: 'overrides-{{.branch}}.yaml'}]
      - matrix:
          generators:
          - plugin:
              configMapRef: {name: cases}
              input:
                parameters: {branch: '{{.branch}}'}
          - git:
              repoURL: https://git.example.com/acme/deploy.git
              revision: HEAD
              files: [{path: 'properties/{{.case_number}}.yml'}]
  template:
    metadata:
      name: 'storefront-{{.branchNormalized}}'
    spec:
      project: default
      destination:
        server: https://kubernetes.default.svc
        namespace: 'case-{{.case_number}}'
      source:
        repoURL: https://git.example.com/acme/deploy.git
        path: base
        kustomize:
          images: ['registry.example.com/storefront:{{.image.tag}}']
          replicas: [{name: storefront, count: '{{.replicas}}'}]
          commonAnnotations: {example.com/case: '{{.case_number}}: {{.title}}'}
