apiVersion: v1
kind: ConfigMap
metadata: {name: web-v2}
data: {a: b}
