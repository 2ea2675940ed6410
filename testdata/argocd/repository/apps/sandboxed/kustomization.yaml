resources:
- ../../bases/worker
transformers:
- |
  apiVersion: krmfn/v1
  kind: SedTransformer
  metadata: {name: tier}
  argsOneLiner: s/TIER/gold/
