apiVersion: v1
kind: ConfigMap
metadata: {name: web-v1}
data: {a: b}
