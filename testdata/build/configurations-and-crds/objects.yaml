{apiVersion: v1, kind: Service, metadata: {name: web}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key}}
---
{apiVersion: example.com/v1, kind: Route, metadata: {name: route}, spec: {backends: [web, other], tls: {name: key}}}
