apiVersion: apps/v1
kind: Deployment
metadata:
  name: db
spec:
  selector:
    matchLabels: {run: db}
  template:
    metadata:
      labels: {run: db}
    spec:
      containers:
      - {name: main, image: "redis:6"}
      - {name: side, image: "registry.example:5000/tools/agent"}
