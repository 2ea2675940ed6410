resources:
  - deployment.yaml
  - base
# stays: above an anchor
namespace: &space shop
commonLabels: &labels
  app: *space
  tier: web
commonAnnotations: *labels
images:
  - &image
    name: nginx
    newTag: &tag "4"
  - <<: *image
    name: redis
  - name: web
    newTag: *tag
configMapGenerator:
  - name: settings
    literals:
      - >
        mode=folded
        text
      - |+
        colour=kept

      - |
        last=block
