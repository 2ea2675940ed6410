apiVersion: v1
kind: Pod
metadata:
  name: reader
spec:
  containers:
  - name: main
    image: nginx:1.27
    envFrom:
    - configMapRef: {name: settings}
