namePrefix: base-
resources:
- db.yaml
