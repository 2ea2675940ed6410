apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    agreed: "yes"
    iam.gke.io/gcp-service-account: robot@shop.iam.gserviceaccount.com
    rate: v/1.5
  labels:
    validated-by: stamp
  name: 1app-z
  namespace: ops
---
apiVersion: v1
data:
  a: Yg==
kind: Secret
metadata:
  annotations:
    agreed: "yes"
    rate: "1.5"
  labels:
    validated-by: stamp
  name: 1key-z-k695gkmbtk
  namespace: own
type: Opaque
