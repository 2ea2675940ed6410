apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    owner: platform
  name: gears.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          teeth:
            maximum: 2000000
            minimum: 3
            type: integer
        type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    owner: platform
  name: wheels.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: A wheel is described in one line that is long enough to be folded
          once it is printed again.
        properties:
          rim:
            default: "yes"
            description: |-
              Two paragraphs.

                The second is indented.
            enum:
            - steel
            - 16
            type: string
        required:
        - rim
        type: object
    served: true
  - name: v2
    schema:
      openAPIV3Schema:
        description: Its keys are out of order.
        type: object
