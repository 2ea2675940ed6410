apiVersion: v1
data:
  A: '"quoted"'
  B: ""
kind: ConfigMap
metadata:
  name: a-c-8hchgfkd67
