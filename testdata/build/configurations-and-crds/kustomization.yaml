resources: [objects.yaml]
configurations: [fields.yaml]
crds: [definitions.json]
namePrefix: p-
commonLabels: {app: web}
