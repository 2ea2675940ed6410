apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: wheels.example.com
spec:
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          description: A wheel is described in one line that is long enough to be folded once it is printed again.
          properties:
            rim:
              default: 'yes'
              description: |-
                Two paragraphs.

                  The second is indented.
              enum:
                - "steel"
                - 0x10
              type: string
          required:
            - rim
          type: object
      served: true
    - name: v2
      schema:
        openAPIV3Schema:
          type: object
          description: Its keys are out of order.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gears.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          teeth:
            minimum: 3
            type: integer
        type: object
