apiVersion: v1
kind: ConfigMap
metadata: {name: old}
data: {a: b}
