apiVersion: v1
finalizers:
- d
- b
kind: Pod
metadata:
  name: web
