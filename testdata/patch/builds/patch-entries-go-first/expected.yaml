apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - args:
    - three
    env:
    - name: B
      value: new
    - name: C
      value: c
    - name: A
      value: a
    name: main
