# stays: heading
bases:
# stays: above a base
- base
resources:
- deployment.yaml
sortOptions: {order: fifo}   # stays: behind a field
imageTags:
- name: nginx
  newName: redis
images:
- newTag: '7'
  name: redis
- name: web
  tagSuffix: -x
- name: redis
  newTag: ignored
replicas:
- {name: db, count: 2}
- {name: base-db, count: 4}
commonLabels:
  app: shop
patchesStrategicMerge:
- patch.yaml
- |-
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {paused: true}
patchesJson6902:
- target: {kind: Deployment, name: web}
  patch: '[{"op": "add", "path": "/spec/minReadySeconds", "value": 9}]'
generatorOptions:
  labels: {made: "yes"}
configMapGenerator:
- name: settings
  env: login.env
  options:
    immutable: true
    annotations:
      note: kept
# stays: at the end
