apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  $retainKeys:
  - containers
  containers:
  - image: old
    name: main
    tty: true
  hostAliases:
  - $patch: replace
  imagePullSecrets:
  - name: registry
  tolerations:
  - $patch: delete
    key: spot
  volumes:
  - name: cache
