apiVersion: builtin
kind: SuffixTransformer
metadata:
  name: other
suffix: -u
fieldSpecs:
- path: metadata/name
