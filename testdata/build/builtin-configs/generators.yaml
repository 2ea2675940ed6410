{apiVersion: builtin, kind: SecretGenerator, metadata: {name: key, namespace: own}, literals: [a=b]}
---
apiVersion: builtin
kind: IAMPolicyGenerator
metadata: {name: iam}
cloud: gke
kubernetesService: {name: app}
serviceAccount: {name: robot, projectId: shop}
