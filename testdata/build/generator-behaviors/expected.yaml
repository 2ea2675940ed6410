apiVersion: v1
data:
  a: "1"
  b: "2"
kind: ConfigMap
metadata:
  name: base-merged-7gdc49gk6d
---
apiVersion: v1
data:
  a: "1"
  b: "2"
  blank: ""
kind: ConfigMap
metadata:
  labels:
    "n": "1"
  name: base-plain
---
apiVersion: v1
data:
  b: "2"
kind: ConfigMap
metadata:
  name: base-replaced-fmbk44khfc
