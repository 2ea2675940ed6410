kind: ApplicationSet
metadata: {name: apps}
spec:
  generators:
  - list: {elements: [{replicas: 2}]}
  template:
    metadata:
      name: a
    spec: {project: default}
