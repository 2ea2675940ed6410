apiVersion: v1
kind: Secret
metadata:
  labels:
    common: label
    role: settings
  name: renamed
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    only: this
  name: app
spec:
  volumes:
  - configMap:
      name: renamed
