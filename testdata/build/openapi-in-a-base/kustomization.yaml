resources: [first.yaml, base, last.yaml]
patches:
- patch: '{apiVersion: example.com/v1, kind: Crew, metadata: {name: last}, members: [{name: b}]}'
