patches:
- target: {kind: Deployment}
  patch: |
    - {op: add, path: /spec/minReadySeconds, value: 7}
