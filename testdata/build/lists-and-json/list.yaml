apiVersion: v1
kind: ConfigMapList
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: listed}, data: {port: "80"}}
---
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: anchored
  labels: &labels {app: web}
data:
  <<: *labels
  app: own
