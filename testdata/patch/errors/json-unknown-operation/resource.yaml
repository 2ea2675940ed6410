apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    example.com/owner: shop
spec:
  containers:
  - name: main
    image: web
