apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - env:
    - name: WORKERS
      value: "2"
    livenessProbe:
      httpGet:
        port: "8080"
    name: main
    readinessProbe:
      httpGet:
        port: 8080
