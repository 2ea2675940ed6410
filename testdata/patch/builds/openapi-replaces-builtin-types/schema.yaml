definitions:
  Widget:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Widget}]
    properties:
      parts: {type: array, x-kubernetes-patch-strategy: merge, x-kubernetes-patch-merge-key: name}
      spec: {$ref: "#/definitions/io.k8s.api.core.v1.PodSpec"}
paths:
  /apis/example.com/v1/widgets:
    get:
      x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Widget}
