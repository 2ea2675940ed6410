apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  name: web
