apiVersion: builtin
kind: SuffixTransformer
metadata:
  name: suffix
suffix: -t
fieldSpecs:
- path: metadata/name
