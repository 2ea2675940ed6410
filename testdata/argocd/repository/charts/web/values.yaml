replicas: 1
tag: "1.0"
