apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  list: [a, b, c]
  map: {one: 1}
  big: 9007199254740993
