apiVersion: v1
kind: ConfigMap
metadata:
  name: sample
data:
  settings: |
    # about the file

    # about the name
    name: 'old'   # beside it
    defaults: &defaults
        retries: 0x10
        # under it

        empty:
    list: # beside a key
        # about an item
        - "quoted"
        - !!str 1
        - !custom {a: [1,2], b: }
        -   - nested
    merged:
        <<: *defaults
    flow: [
      a, # first
      b
    ]
    script: |+ # beside a block
        kept

    prose: >-
        one
        two

        three
    ? [complex]
    : key

    # the end
