apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers: [{name: b, $patch: delete}]
  volumes: [{name: c}, {$patch: replace}]
  imagePullSecrets: [{$patch: delete}]
  nodeSelector: {$patch: replace, zone: south}
  securityContext: {$patch: delete}
  hostname: null
  dnsConfig: {searches: null, options: [{name: ndots, value: null}]}
