openapi: {path: schema.yaml}
resources:
- resource.yaml
patches:
- path: patch.yaml
