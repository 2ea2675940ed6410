resources: [deployment.yaml]
configMapGenerator: [{name: settings, literals: [mode=base]}]
