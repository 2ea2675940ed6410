openapi: {path: schema.yaml}
namespace: shop
resources:
- resource.yaml
patches:
- path: patch.yaml
