# Adds krmfn to argocd-repo-server. Point the image `krmfn` at your registry with `images`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: Deployment, name: argocd-repo-server}
  path: sidecar.yaml
