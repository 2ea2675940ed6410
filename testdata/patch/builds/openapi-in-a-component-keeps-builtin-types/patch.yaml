apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts: [{name: b}]
spec:
  containers: [{name: b}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers: [{name: b}]
