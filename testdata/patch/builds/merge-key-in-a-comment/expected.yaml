apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts:
- id: b
  size: 3
- id: a
  size: 1
