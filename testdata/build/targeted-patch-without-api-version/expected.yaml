apiVersion: ""
kind: Thing
metadata:
  labels:
    gone: "null"
  name: t
size: 2
