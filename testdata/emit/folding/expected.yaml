kind: Sample
metadata:
  name: sample
spec:
  a: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    y z
  accents: déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu
    déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu déjà vu
    déjà vu fin
  b: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    y z
  c: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    y z
  d: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    y z
  double: "\tsome words that go on some words that go on some words that go on some
    words that go on some words that go on some words that go on "
  escaped-runs: "\ta  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a
    \ b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   c"
  literal: |
    some words that go on some words that go on some words that go on some words that go on some words that go on some words that go on end
  nested:
  - - key: some words that go on some words that go on some words that go on some
        words that go on some words that go on some words that go on end
  plain: some words that go on some words that go on some words that go on some words
    that go on some words that go on some words that go on and end
  runs: a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   a  b   c
  single: 'it''s: some words that go on some words that go on some words that go on
    some words that go on some words that go on some words that go on '
