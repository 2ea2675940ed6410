a: /
b: 1
kind: Widget
metadata:
  name: web
