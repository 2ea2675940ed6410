namePrefix: production-
resources:
- ../../base
transformers:
- cluster.yaml
