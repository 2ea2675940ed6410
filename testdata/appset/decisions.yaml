# What the `clusterDecisionResource` generator reads in a cluster. fixtures.yaml stands in for it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: placements.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Placement, plural: placements}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: placement}
data: {apiVersion: example.com/v1, kind: placements, statusListKey: decisions, matchKey: clusterName}
---
apiVersion: example.com/v1
kind: Placement
metadata: {name: chosen}
status:
  decisions: [{clusterName: staging, reason: nearest}]
