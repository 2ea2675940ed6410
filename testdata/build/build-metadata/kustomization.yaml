resources: [base]
nameSuffix: -x
patches:
- target: {kind: Service}
  patch: '[{"op": "add", "path": "/spec", "value": {}}]'
buildMetadata: [originAnnotations, transformerAnnotations, managedByLabel]
