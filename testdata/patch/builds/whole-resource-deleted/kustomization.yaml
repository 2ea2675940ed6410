resources:
- resource.yaml
patches:
- path: patch.yaml
