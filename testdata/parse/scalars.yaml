apiVersion: example.com/v1
kind: Form
metadata:
  name: form
spec:
  plain: first
    - second

    third # note
  indicators: [-x, a#b, a:b, 80:80, -]
  question: ?x
  single: 'it''s
  folded

back to the margin '
  double: "\x41\u00e9\U0001F600\e\_\N\ \' joined\
      here \
    \ kept"# note
  literal: |
    one
      two

    # text
   # note
  stripped: |-# note
    one

  kept: |+
    one

  indicated: |1-
     spaces
   first
  folded: >
    one
    two

    three
      indented
    four
  level:
  >-
    with its key
  nothing: |
  tagged: [!!str 1, !!int "2", ! 3, !<tag:yaml.org,2002:str> 4, !!str ]
