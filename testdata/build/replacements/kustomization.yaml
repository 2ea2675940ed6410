resources: [objects.yaml]
replacements:
- path: replacement.yaml
- sourceValue: "5"
  targets:
  - select: {kind: Pod}
    fieldPaths: ['spec.containers.*.env.[name=COUNT].value', spec.priority, 'metadata.labels.[a.b/c]']
    options: {create: true}
  - select: {kind: ConfigMap}
    fieldPaths: ['data.app\.json.limits.size', 'data.[app.yaml].limits.size']
