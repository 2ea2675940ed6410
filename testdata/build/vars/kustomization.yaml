resources: [objects.yaml]
namePrefix: p-
vars:
- {name: HOST, objref: {apiVersion: v1, kind: Service, name: db}}
- {name: PORT, objref: {apiVersion: v1, kind: Service, name: db}, fieldref: {fieldPath: 'spec.ports[0].port'}}
