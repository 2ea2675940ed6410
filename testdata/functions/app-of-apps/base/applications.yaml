apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: storefront
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop/deploy.git
    path: storefront/$CLUSTER
    targetRevision: main
  destination:
    server: $SERVER
    namespace: storefront
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: checkout
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop/deploy.git
    path: checkout/$CLUSTER
    targetRevision: main
  destination:
    server: $SERVER
    namespace: checkout
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: monitoring
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop/deploy.git
    path: monitoring/$CLUSTER
    targetRevision: main
  destination:
    server: $SERVER
    namespace: monitoring
