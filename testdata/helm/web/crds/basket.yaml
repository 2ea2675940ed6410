apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: baskets.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object}
