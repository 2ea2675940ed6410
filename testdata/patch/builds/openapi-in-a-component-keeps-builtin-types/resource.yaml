apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts: [{name: a}]
spec:
  containers: [{name: a}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers: [{name: a}]
