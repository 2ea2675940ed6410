apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: B, value: new}
    - {name: C, value: c}
    args: [three]
