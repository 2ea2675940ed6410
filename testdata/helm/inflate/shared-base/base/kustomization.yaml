helmGlobals:
  chartHome: ../../charts
generators:
- |
  {apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: probe}, name: probe,
   chartHome: ../../charts, nameTemplate: made, skipHooks: true}
helmCharts:
- name: probe
  releaseName: base
