resources:
- resource.yaml
patches:
- path: patch.yaml
  target: {name: web}
