apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  big: 9007199254740992
  list:
  - x:
    - "1"
  - b
  - c
  - a
  map:
    a/b:
      x:
      - "1"
      - 2
    one: 1
