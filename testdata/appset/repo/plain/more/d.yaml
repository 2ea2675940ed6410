apiVersion: v1
kind: ConfigMap
metadata: {name: d}
data: {a: b}
