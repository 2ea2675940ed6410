resources: [objects.yaml]
commonLabels: {common: label}
patchesStrategicMerge:
- '{apiVersion: v1, kind: ConfigMap, metadata: {name: deleted}, $patch: delete}'
patches:
- target: {kind: ConfigMap, labelSelector: role in (settings)}
  options: {allowNameChange: true, allowKindChange: true}
  patch: '{apiVersion: v1, kind: Secret, metadata: {name: renamed}}'
patchesJson6902:
- target: {kind: Pod, name: app}
  patch: '[{"op": "replace", "path": "/metadata/labels", "value": {"only": "this"}}]'
