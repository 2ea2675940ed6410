configMapGenerator: [{name: unhashed, literals: [a=b]}, {name: hashed, literals: [a=b]}]
patches:
- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: unhashed, annotations: null}}'
- target: {name: hashed}
  patch: '[{"op": "add", "path": "/metadata/annotations/added", "value": "x"}]'
