apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  $retainKeys: [containers]
  containers: [{name: main, image: new, $patch: replace}]
  imagePullSecrets: []
  volumes: [{name: cahce, $patch: delete}]
  tolerations: [{key: spot, $patch: delete}]
  hostAliases: [{$patch: replace}]
