apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  labels:
data:
  BARE:
  SPELT: null
  TILDE: ~
