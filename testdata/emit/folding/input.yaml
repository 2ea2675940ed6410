kind: Sample
metadata:
  name: sample
spec:
  a: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx y z
  b: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx y z
  c: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx y z
  d: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx y z
  plain: some words that go on some words that go on some words that go on some words that go on some words that go on some words that go on and end
  accents: déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu fin
  single: "it's: some words that go on some words that go on some words that go on some words that go on some words that go on some words that go on "
  double: "\tsome words that go on some words that go on some words that go on some words that go on some words that go on some words that go on "
  runs: "a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   c"
  escaped-runs: "\ta  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   c"
  literal: "some words that go on some words that go on some words that go on some words that go on some words that go on some words that go on end\n"
  nested: [[{key: some words that go on some words that go on some words that go on some words that go on some words that go on some words that go on end}]]
