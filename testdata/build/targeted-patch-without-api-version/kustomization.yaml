resources: [thing.yaml]
patches:
- target: {kind: Thing}
  patch: '{kind: Any, metadata: {name: any, labels: {gone: null}}, size: 2}'
