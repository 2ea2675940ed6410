apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers: [{name: main, image: old, tty: true}]
  imagePullSecrets: [{name: registry}]
  volumes: [{name: cache}]
  tolerations: [{key: spot}]
