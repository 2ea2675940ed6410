apiVersion: v2
name: backend
version: 1.0.0
dependencies:
- {name: web, alias: backend, version: 1.0.0, repository: "file://../../../charts/web"}
