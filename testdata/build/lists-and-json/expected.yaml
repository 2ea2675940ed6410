apiVersion: v1
data:
  app: own
kind: ConfigMap
metadata:
  labels:
    app: web
  name: anchored
---
apiVersion: v1
data:
  port: "80"
kind: ConfigMap
metadata:
  name: listed
---
apiVersion: v1
kind: Service
metadata:
  name: json
spec:
  ports:
  - port: 8
