{apiVersion: v1, kind: Service, metadata: {name: s, annotations: {octal: 010, nothing: ~}}}
