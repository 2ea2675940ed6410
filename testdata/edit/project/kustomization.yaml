# The shop's front end.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml

images:
  - name: nginx
    newTag: "1.9" # the last one tested

commonAnnotations:
  owner: shop

patches:
  - path: patch.yaml

configMapGenerator:
  - name: settings
    literals:
      - mode=safe

secretGenerator:
  - name: login
    literals:
      - password=example
