generators:
- generators.yaml
transformers:
- shared
- |
  apiVersion: builtin
  kind: NamespaceTransformer
  metadata: {name: inline, namespace: ops}
  unsetOnly: true
validators:
- |
  apiVersion: builtin
  kind: LabelTransformer
  metadata: {name: stamp}
  labels: {validated-by: stamp}
  fieldSpecs: [{path: metadata/labels, create: true}]
