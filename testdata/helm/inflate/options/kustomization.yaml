namespace: outer
namePrefix: p-
buildMetadata: [originAnnotations]
helmGlobals:
  chartHome: ../charts
helmCharts:
- name: probe
- name: probe
  releaseName: own
  namespace: inner
  kubeVersion: 1.29.3
  includeCRDs: true
  skipTests: true
  debug: true
  devel: true
- name: probe
  nameTemplate: made-{{ "up" }}
  apiVersions: [first/v1]
  skipHooks: true
  version: 9.9.9
