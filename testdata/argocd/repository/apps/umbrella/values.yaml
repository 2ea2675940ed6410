web:
  replicas: 2
