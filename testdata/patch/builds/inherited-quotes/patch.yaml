apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    env:
    - {name: WORKERS, value: 2}
    livenessProbe:
      httpGet:
        port: 8080
    readinessProbe:
      httpGet:
        port: 8080
