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
  - name: a
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: b
  - name: a
