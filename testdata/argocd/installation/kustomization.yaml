namespace: argocd
resources:
- argo-cd/manifests/cluster-install
components:
- krmfn/deploy/sidecar
images:
- {name: krmfn, newName: registry.example.com/krmfn, newTag: 0.1.0}
replicas:
- {name: argocd-repo-server, count: 3}
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: argocd-repo-server}
    spec:
      template:
        spec:
          containers:
          - name: argocd-repo-server
          - name: krmfn
            env:
            - {name: KRMFN_ALLOW_EXEC, value: argocd-vault-plugin}
