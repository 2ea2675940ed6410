apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
  - name: wait
  - name: migrate
