resources: [base]
labels: [{pairs: {app: relabelled}}]
patches:
- patch: |-
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: patched}}}
