apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts: # {"type": "array", "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "id"}
- {id: a, size: 1}
- {id: b, size: 2}
