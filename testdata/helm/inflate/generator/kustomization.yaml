namespace: outer
generators:
- generator.yaml
