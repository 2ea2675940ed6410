namespace: stage
resources:
- ../base
