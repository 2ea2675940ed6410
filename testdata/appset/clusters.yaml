apiVersion: v1
kind: Secret
metadata:
  name: prod-eu
  labels: {argocd.argoproj.io/secret-type: cluster, env: prod, region: eu}
  annotations: {example.com/owner: platform}
stringData: {name: Prod_EU, server: 'https://eu.example.invalid', project: shop}
---
apiVersion: v1
kind: Secret
metadata:
  name: prod-us
  labels: {argocd.argoproj.io/secret-type: cluster, env: prod, region: us}
data: {name: cHJvZC11cw==, server: aHR0cHM6Ly91cy5leGFtcGxlLmludmFsaWQ=}
---
apiVersion: v1
kind: Secret
metadata:
  name: staging
  labels: {argocd.argoproj.io/secret-type: cluster, env: staging, region: eu}
stringData: {name: staging, server: 'https://staging.example.invalid'}
