namespace: west
nameSuffix: -west
resources:
- ../base
