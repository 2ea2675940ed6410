apiVersion: example.com/v1
kind: Widget
metadata:
  name: w
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    config.kubernetes.io/local-config: "false"
  name: job
---
apiVersion: v1
kind: Pod
metadata:
  name: a
  namespace: z-1
---
apiVersion: v1
kind: Pod
metadata:
  name: a10
  namespace: z
---
apiVersion: v1
kind: Pod
metadata:
  name: a2
  namespace: z
---
apiVersion: v1
kind: Namespace
metadata:
  name: z
