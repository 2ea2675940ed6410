apiVersion: example.com/v1
kind: Form
metadata:
  name: form
spec:
  first: &name one
  again: &name two
  &key keyed: *name
  *name : *key
  base: &base
    image: app
    from: base
  derived: &derived
    <<: *base
    own: derived
  other: &other {from: other, more: other}
  own-keys-win: {from: own, <<: [*other, *base]}
  inline: {<<: {<<: *base, a: b}}
  quoted: {"<<": dropped, a: b}
  inherited-keys-lose: {<<: [*derived, *other]}
  containers:
  - {name: merged, <<: *base}
  - {name: hidden-from-transformers, <<: *derived}
  - *derived
  - {name: seen-after-an-alias, <<: *derived}
