namespace: argocd
resources:
- applications.yaml
