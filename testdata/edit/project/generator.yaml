apiVersion: builtin
kind: ConfigMapGenerator
metadata:
  name: generated
literals: [a=b]
