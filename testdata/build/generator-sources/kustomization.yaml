generatorOptions:
  labels: {shared: "1", own: overridden}
  immutable: true
configMapGenerator:
- name: text
  literals: ['quoted="v"', html=<a&b>, number=1]
  files: [notes.txt, renamed=notes.txt]
  options: {labels: {own: kept}}
- name: empty
secretGenerator:
- name: long
  type: kubernetes.io/tls
  files: [notes.txt]
- name: fixed
  literals: [k=v]
  options: {disableNameSuffixHash: true}
