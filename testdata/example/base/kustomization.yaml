resources:
- web.yaml
configMapGenerator:
- name: web-settings
  literals:
  - LOG_LEVEL=info
