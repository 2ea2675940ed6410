kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - list: {elements: [{}]}
  template:
    metadata: {name: a}
    spec:
      project: default
      namespace: shop
      strategy: {}
      source: {repoURL: other, valueFiles: [a.yaml], server: other}
      syncPolicy: {preserveResourcesOnDeletion: true, prune: true}
    goTemplate: true
