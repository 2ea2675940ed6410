apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    volumeMounts:
    - {name: data, mountPath: /data}
    - {name: logs, mountPath: /logs}
