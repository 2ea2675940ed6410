kind: SampleList
items:
- kind: Sample
  metadata:
    name: sample
    annotations: {number: 1.50, empty: }
  spec:
    flow: {empty: , time: 2001-01-01 10:00:00}
    folded: >
      one
        two
