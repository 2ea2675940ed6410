apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  annotations:
    added: x
  name: hashed-4h2mbtbbt6
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  name: unhashed
