apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
spec:
  embedded:
    apiVersion: v1
    kind: Pod
    spec:
      containers:
      - image: new
        name: b
      - name: a
