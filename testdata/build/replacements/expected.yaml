apiVersion: v1
data:
  app.json: |-
    {
      "limits": {
        "none": [],
        "size": 5,
        "text": "a\"{b"
      }
    }
  app.yaml: |-
    # Kept.
    limits:
      size: "5" # Stays text.
  url: https://registry.example/v2
kind: ConfigMap
metadata:
  name: settings
---
apiVersion: v1
kind: Pod
metadata:
  labels:
    a.b/c: 5
  name: app
spec:
  containers:
  - env:
    - name: COUNT
      value: "5"
    image: registry.example/app
  - env:
    - name: COUNT
      value: 5
    image: side
  priority: 5
