resources:
- web.yaml
configMapGenerator:
- name: settings
  literals:
  - LEVEL=info
