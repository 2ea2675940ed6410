apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: URL, value: "tcp://$(HOST)"}
    - {name: LITERAL, value: "$$(PORT)"}
