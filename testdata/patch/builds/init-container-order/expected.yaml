apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
  - image: new
    name: migrate
  - name: wait
