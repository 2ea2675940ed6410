apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: A, value: first}
    - {name: SAME, value: s}
    - {name: A, value: second}
    - {name: SAME, value: s}
