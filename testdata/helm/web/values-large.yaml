replicas: 5
