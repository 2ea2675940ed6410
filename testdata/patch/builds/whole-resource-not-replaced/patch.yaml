apiVersion: v1
kind: ConfigMap
metadata:
  name: web
$patch: replace
data: {c: d}
