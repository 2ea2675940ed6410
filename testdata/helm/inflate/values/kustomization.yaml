helmGlobals:
  chartHome: ../charts
helmCharts:
- name: probe
  releaseName: override
  valuesInline: &inline
    image: {tag: 3, name: null}
    ports: [1]
    enabled: "no"
    switch: on
    large: 12345678901
    round: 1000000
    fraction: 0.5
    text: "a\n  b\n"
    empty: {}
    1: numeric key
- name: probe
  releaseName: merge
  valuesMerge: merge
  valuesInline: *inline
- name: probe
  releaseName: replace
  valuesMerge: replace
  valuesFile: own.yaml
  valuesInline: *inline
- name: probe
  releaseName: replace-by-nothing
  valuesMerge: replace
  valuesFile: own.yaml
  valuesInline: {}
- name: probe
  releaseName: files
  valuesFile: own.yaml
  additionalValuesFiles: [extra.yaml]
  valuesInline: *inline
- name: probe
  releaseName: over-an-alias
  valuesInline:
    requests: {cpu: 2}
    limits: {cpu: 3}
