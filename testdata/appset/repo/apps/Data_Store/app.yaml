apiVersion: v1
kind: ConfigMap
metadata: {name: data-store}
data: {a: b}
