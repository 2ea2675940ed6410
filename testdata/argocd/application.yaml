apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: store}
  source:
    repoURL: REPOSITORY
    targetRevision: main
    path: apps/mixed
    plugin:
      name: krmfn
      parameters:
      - name: images
        array: ["web:1.4"]
      - name: functions
        array:
        - krmfn/v1/SedTransformer s/TIER/silver/
        - krmfn/v1/SedTransformer s/silver/gold/
      - name: folders
        string: |
          backend:
            helm-name: api
            helm-merge: {backend: {replicas: 5}}
