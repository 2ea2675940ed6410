kind: Sample
metadata:
  name: sample
spec:
  numbers: [999999, 1000000, 9007199254740993, 18446744073709551615, 1.50]
  word: "text"
  lookalike: "1"
  folded: >
    one
      two
