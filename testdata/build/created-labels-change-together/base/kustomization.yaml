resources: [web.yaml]
commonLabels: {app: web, tier: front}
