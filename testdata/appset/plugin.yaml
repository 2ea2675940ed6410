apiVersion: v1
kind: ConfigMap
metadata:
  name: cases
  labels: {app.kubernetes.io/part-of: argocd}
data: {baseUrl: MOCK_URL, token: '$tokens:plugin', requestTimeout: '20'}
---
apiVersion: v1
kind: Secret
metadata:
  name: tokens
  labels: {argocd.argoproj.io/secret-type: scm-creds}
stringData: {plugin: plugin-token, forge: forge-token}
