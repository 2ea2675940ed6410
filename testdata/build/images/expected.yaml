a:
  b:
    containers:
    - image: twice:1-x
apiVersion: example.com/v1
kind: Deep
metadata:
  name: deep
---
apiVersion: v1
kind: Pod
metadata:
  name: pod
spec:
  containers:
  - image: twice:1-x-x
  - image: mirror/ab@sha256:f
  - image: pinned:1.10
  volumes: []
