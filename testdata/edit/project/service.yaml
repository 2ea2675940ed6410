apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {run: web}
