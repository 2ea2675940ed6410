apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    note: web
  name: web
spec:
  template:
    metadata:
      annotations:
        note: web
