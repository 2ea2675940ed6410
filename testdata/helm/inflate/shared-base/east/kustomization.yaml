namespace: east
nameSuffix: -east
resources:
- ../base
