resources:
- ../../bases/worker
configMapGenerator:
- name: release
  envs: [release.env]
  options:
    annotations: {config.kubernetes.io/local-config: "true"}
replacements:
- source: {kind: ConfigMap, name: release, fieldPath: data.IMAGETAG}
  targets:
  - select: {kind: Deployment}
    fieldPaths: [spec.template.spec.containers.0.image]
    options: {delimiter: ":", index: 1}
