kind: Sample
metadata:
  name: sample
spec:
  order: {ab: 0, aB: 0, a10: 0, a2: 0, a01: 0, a1: 0, a_b: 0, a.b: 0, a-b: 0, a: 0, B: 0, "10": 0, "9": 0, _x: 0, é: 0, ⓐ: 0}
  quoted: {"": 0, "y": 0, "a: b": 0, "a\tb": 0, "<<": 0, "two\nlines": [a, b]}
  long:
    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa: x y
    bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb: {c: 1, d: 2}
    word word word word word word word word word word word word word word word word word word word word word word word word word word word word word word end: [1, 2]
0x10: a key at the top keeps its text
