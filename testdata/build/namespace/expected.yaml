apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: app
  namespace: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: binding
subjects:
- kind: ServiceAccount
  name: default
  namespace: shop
- kind: ServiceAccount
  name: app
  namespace: shop
- kind: ServiceAccount
  name: elsewhere
  namespace: other
---
apiVersion: example.com/v1
kind: ClusterThing
metadata:
  name: unknown-scope
  namespace: shop
