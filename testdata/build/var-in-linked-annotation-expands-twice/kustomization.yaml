resources: [web.yaml]
commonAnnotations: {note: $$(NAME)}
vars:
- {name: NAME, objref: {apiVersion: apps/v1, kind: Deployment, name: web}}
