resources:
- input.yaml
patches:
- target: {kind: Sample}
  patch: '[{"op": "add", "path": "/status", "value": {}}]'
# The JSON patch has reset the quotes, so only `lookalike` passes its own on.
- patch: |
    kind: Sample
    metadata: {name: sample}
    spec:
      word: 2
      lookalike: 2
