apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - {port: 80, targetPort: 8080}
  - {port: 443, protocol: TCP, targetPort: 8443}
