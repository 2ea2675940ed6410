apiVersion: v1
kind: Service
metadata:
  name: p-db
spec:
  ports:
  - port: 5432
    targetPort: 5432
---
apiVersion: v1
kind: Pod
metadata:
  name: p-app
spec:
  containers:
  - args:
    - p-db:5432
    - $(HOST)
    - $(UNKNOWN)
    - $5
    - $(
    name: app
    workingDir: $(HOST)
