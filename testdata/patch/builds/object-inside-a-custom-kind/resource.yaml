apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  embedded:
    apiVersion: v1
    kind: Pod
    spec:
      containers: [{name: a}, {name: b}]
