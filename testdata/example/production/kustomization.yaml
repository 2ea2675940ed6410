resources:
- ../base
namespace: shop
namePrefix: prod-
images:
- name: registry.example/web
  newTag: 2.3.1
patches:
- path: scale.yaml
