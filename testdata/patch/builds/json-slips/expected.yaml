apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
replicas: 2
spec:
  big: 9007199254740992
  list:
  - a
  - b
  - c
  lsit: []
  map:
    one: 1
  size: null
