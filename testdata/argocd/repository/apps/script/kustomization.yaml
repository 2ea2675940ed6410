resources:
- ../../bases/worker
transformers:
- |
  apiVersion: example.com/v1
  kind: SedTransformer
  metadata: {name: tier}
  argsOneLiner: s/TIER/gold/
