kind: Sample
metadata:
  name: sample
spec:
  folded: |
    one

      two
  lookalike: "2"
  numbers:
  - 999999
  - 1000000
  - 9007199254740992
  - 1.8446744073709552e+19
  - 1.5
  word: 2
status: {}
