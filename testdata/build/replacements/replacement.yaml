source: {kind: ConfigMap, fieldPath: data.url, options: {delimiter: /, index: 2}}
targets:
- select: {name: .*}
  reject: [{kind: ConfigMap}]
  fieldPaths: [spec.containers.0.image]
  options: {delimiter: /, index: -1}
