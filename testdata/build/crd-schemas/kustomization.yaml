resources:
- definitions.yaml
commonAnnotations:
  owner: platform
patches:
- target:
    name: gears.example.com
  patch: |-
    - op: add
      path: /spec/versions/0/schema/openAPIV3Schema/properties/teeth/maximum
      value: 2000000
