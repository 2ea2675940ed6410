kind: Sample
metadata:
  annotations:
    empty: "null"
    number: "1.5"
  name: sample
spec:
  flow:
    empty: null
    time: "2001-01-01T10:00:00Z"
  folded: |
    one
      two
