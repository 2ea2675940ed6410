apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  labels:
    tier: TIER
spec:
  template:
    spec:
      containers:
      - name: worker
        image: worker:latest
