apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers: [{name: a}, {name: b}, {name: c}]
  volumes: [{name: a}, {name: b}]
  imagePullSecrets: [{name: a}]
  nodeSelector: {disk: ssd, zone: north}
  securityContext: {runAsUser: 1}
  hostname: web
