apiVersion: v1
immutable: true
kind: ConfigMap
metadata:
  labels:
    own: overridden
    shared: "1"
  name: empty-6ct58987ht
---
apiVersion: v1
data:
  html: <a&b>
  notes.txt: |
    A line that is long enough for its base64 to be wrapped at seventy columns.
    Another.
  number: "1"
  quoted: v
  renamed: |
    A line that is long enough for its base64 to be wrapped at seventy columns.
    Another.
immutable: true
kind: ConfigMap
metadata:
  labels:
    own: kept
    shared: "1"
  name: text-6t8kh7h4f6
---
apiVersion: v1
data:
  k: dg==
immutable: true
kind: Secret
metadata:
  labels:
    own: overridden
    shared: "1"
  name: fixed
type: Opaque
---
apiVersion: v1
data:
  notes.txt: |
    QSBsaW5lIHRoYXQgaXMgbG9uZyBlbm91Z2ggZm9yIGl0cyBiYXNlNjQgdG8gYmUgd3JhcH
    BlZCBhdCBzZXZlbnR5IGNvbHVtbnMuCkFub3RoZXIuCg==
immutable: true
kind: Secret
metadata:
  labels:
    own: overridden
    shared: "1"
  name: long-f7ktg7c2b6
type: kubernetes.io/tls
