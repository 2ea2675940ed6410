apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: A, value: a}
    - {name: B, value: b}
    args: [one, two]
