apiVersion: v2
name: frontend
version: 1.0.0
dependencies:
- {name: web, alias: frontend, version: 1.0.0, repository: "file://../../../charts/web"}
