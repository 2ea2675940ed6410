resources:
- resource.yaml
components:
- schema
patches:
- path: patch.yaml
