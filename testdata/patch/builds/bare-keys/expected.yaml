apiVersion: v1
data:
  NEW: x
  SPELT: null
  TILDE: null
kind: ConfigMap
metadata:
  name: web
