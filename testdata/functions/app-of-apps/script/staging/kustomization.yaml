namePrefix: staging-
resources:
- ../../base
transformers:
- cluster.yaml
