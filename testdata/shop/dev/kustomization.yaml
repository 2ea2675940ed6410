namespace: dev
resources:
- ../base
