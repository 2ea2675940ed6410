resources: [transformers.yaml]
