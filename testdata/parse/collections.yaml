apiVersion: example.com/v1
kind: Form
metadata:
  name: form
spec:
  level:
  - a
  -
  - - b
    - c
  -   d: e
      f:
  -
    g
  ? explicit
  : - h
  ? alone
  "quoted key"  : i
  outdented: [
j,
  k
  l,# note
]
  pairs: [m: n1, ? o : p, "q":r, s]
  keys: {t, u: , v:w, x:, "y1":[z]}
  empty: [{}, []]
