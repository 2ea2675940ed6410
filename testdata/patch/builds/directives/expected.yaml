apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: a
  - name: c
  dnsConfig:
    options:
    - name: ndots
      value: null
  nodeSelector:
    zone: south
  volumes:
  - name: c
