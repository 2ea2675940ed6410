apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: WORKERS, value: "1"}
    livenessProbe:
      httpGet:
        port: "http"
    readinessProbe:
      httpGet:
        port: http
