apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - env:
    - name: URL
      value: tcp://$(HOST)
    - name: LITERAL
      value: $$(PORT)
    - name: HOST
      value: db
    - name: PORT
      value: "5432"
    name: main
