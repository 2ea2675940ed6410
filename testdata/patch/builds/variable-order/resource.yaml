apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: HOST, value: db}
    - {name: PORT, value: "5432"}
