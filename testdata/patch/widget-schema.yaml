definitions:
  Widget:
    x-kubernetes-group-version-kind:
    - {group: example.com, version: v1, kind: Widget}
    - {group: example.com, version: v1, kind: Mesh}
    properties:
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      spec:
        properties:
          parts:
            type: array
            items: {$ref: "#/definitions/Part"}
            x-kubernetes-patch-strategy: merge,retainKeys
            x-kubernetes-patch-merge-key: name
          links:
            type: array
            items: {type: object}
            x-kubernetes-patch-strategy: merge
            x-kubernetes-patch-merge-key: port
            x-kubernetes-list-map-keys: [port, protocol, zone]
          tags: {$ref: "#/definitions/Part/properties/tags"}
  Part:
    properties:
      tags:
        type: array
        items: {type: string}
        x-kubernetes-patch-strategy: merge
  Service:
    x-kubernetes-group-version-kind:
    - {group: "", version: v1, kind: Service}
    properties:
      spec:
        additionalProperties:
          type: array
          x-kubernetes-patch-strategy: merge
          x-kubernetes-patch-merge-key: port
