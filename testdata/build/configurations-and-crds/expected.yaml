apiVersion: v1
kind: Secret
metadata:
  labels:
    app: web
  name: p-key
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: web
  name: p-web
spec:
  selector:
    app: web
---
apiVersion: example.com/v1
kind: Route
metadata:
  labels:
    app: web
  name: p-route
spec:
  backends:
  - p-web
  - other
  selector:
    app: web
  tls:
    name: p-key
