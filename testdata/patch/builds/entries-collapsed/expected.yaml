apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - env:
    - name: A
      value: second
    - name: SAME
      value: s
    image: new
    name: main
