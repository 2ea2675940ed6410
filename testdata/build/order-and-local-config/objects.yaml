{apiVersion: v1, kind: Namespace, metadata: {name: z}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a2, namespace: z}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a10, namespace: z}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: z-1}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: job, annotations: {config.kubernetes.io/local-config: "false"}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: local, annotations: {config.kubernetes.io/local-config: "no"}}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}
