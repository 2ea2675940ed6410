apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  url: https://registry.example/v2
  app.json: |
    {
      "limits": {"size": 1, "none": [], "text": "a\"{b"}
    }
  app.yaml: |
    # Kept.
    limits:
      size: "1" # Stays text.
---
{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{image: app, env: [{name: COUNT, value: x}]}, {image: side}]}}
