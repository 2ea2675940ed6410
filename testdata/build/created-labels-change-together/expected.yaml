apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: relabelled
    tier: patched
  name: web
spec:
  selector:
    matchLabels:
      app: relabelled
      tier: patched
  template:
    metadata:
      labels:
        app: relabelled
        tier: patched
