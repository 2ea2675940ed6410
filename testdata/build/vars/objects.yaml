{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 5432, targetPort: $(PORT)}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers:
  - name: app
    args: ["$(HOST):$(PORT)", $$(HOST), $(UNKNOWN), $5, "$("]
    workingDir: $(HOST)
