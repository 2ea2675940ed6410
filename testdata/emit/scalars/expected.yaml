kind: Sample
metadata:
  name: sample
spec:
  binary:
  - hi
  - ��
  blocks:
  - |-
    a
    b
  - |
    a
  - |+
    a

  - |2+

  - |2-
     a
    b
  - |2-

    a
  - "a \nb"
  - "a\nb "
  - "a\r\nb"
  characters:
  - é <&>
  - "a\tb"
  - "\U0001F600"
  - "\e\0"
  - |-
    a b
    c
  - 'a     b'
  - 'a '
  - |-
    a 
    b
  - "\uFEFF\x6D\x61\x72\x6B\x20\xE9\_"
  dates:
  - "2001-01-01T00:00:00Z"
  - "2001-01-02T03:04:05.12+02:00"
  - "2001-01-01T10:00:00Z"
  - - "2001-01-01T00:00:00Z"
    - "2001-01-01 10:00:00"
  empty:
    block: null
    flow:
      a: ""
    list: []
    map: {}
  folded:
  - |
    one two

      indented
    three
  - |2
     indented
    one two
  - |+
    kept


  - last
  numbers:
  - 493
  - 15
  - 31
  - 8
  - 1000
  - 1
  - 1.5
  - 1000000
  - 10000000000000000000
  - 1e+20
  - 1e+21
  - 1.2345675e+06
  - 1e-05
  - 0
  - -1
  - 3
  syntax:
  - 'a: b'
  - 'a #b'
  - '- a'
  - '*a'
  - ' a'
  - 'a:'
  - '---'
  - a:b
  - a#b
  - -a
  - ?a
  - it's
  - '''quoted'''
  words:
  - true
  - "yes"
  - null
  - ""
  - =
  - <<
  - 1.2.3
  - 12e4567
  - "8080:22"
  - 80:80
  - 0o-7
  - "089"
  - "1"
  - "1"
