kind: Sample
metadata:
  name: sample
spec:
  numbers: [0755, 0o17, 0x1F, 08, 1_000, 1.0, 1.50, 1e6, 1e19, 1e20, 1e21, 1234567.5, 0.00001, -0.0, 0b-1, !!float 3]
  words: [True, yes, ~, "", =, "<<", "1.2.3", "12e4567", "8080:22", "80:80", "0o-7", "089", !!str 1, !custom 1]
  syntax: ["a: b", "a #b", "- a", "*a", " a", "a:", "---", "a:b", "a#b", "-a", "?a", "it's", "'quoted'"]
  dates:
  - 2001-01-01
  - 2001-1-2t3:4:5.1200+01:60
  - 2001-01-01 10:00:00
  - [2001-01-01, 2001-01-01 10:00:00]
  empty:
    block:
    flow: {a: }
    map: {}
    list: []
  binary: [!!binary aGk=, !!binary 4oI=]
  characters: ["é <&>", "a\tb", "\U0001F600", "\e\0", "a \N b\N\Nc", "a\Lb", "a\L", "a\P\nb", "\uFEFFmark é\_"]
  blocks: ["a\nb", "a\n", "a\n\n", "\n", " a\nb", "\na", "a \nb", "a\nb ", "a\r\nb"]
  folded:
  - >
    one
    two
      indented
    three
  - >2
     indented
    one

    two
  - >+
    kept

  - last
