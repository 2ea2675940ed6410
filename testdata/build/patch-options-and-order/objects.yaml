{apiVersion: v1, kind: ConfigMap, metadata: {name: deleted}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {role: settings}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {volumes: [{configMap: {name: settings}}]}}
