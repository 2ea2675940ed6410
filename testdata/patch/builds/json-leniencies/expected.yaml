apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  a~b: tilde
  big: 9007199254740992
  copied: null
  list:
  - a
  - second
  - last
  map:
    one: 1
  missing: true
  no-value: null
