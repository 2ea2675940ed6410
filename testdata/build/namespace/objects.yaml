{apiVersion: v1, kind: Namespace, metadata: {name: system}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: system}}
---
{apiVersion: example.com/v1, kind: ClusterThing, metadata: {name: unknown-scope}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: binding}
subjects:
- {kind: ServiceAccount, name: default}
- {kind: ServiceAccount, name: app, namespace: system}
- {kind: ServiceAccount, name: elsewhere, namespace: other}
