apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts:
- name: b
- name: a
spec:
  containers:
  - name: b
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
spec:
  containers:
  - name: b
