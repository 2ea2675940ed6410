helmChartInflationGenerator:
- chartName: probe
  chartHome: ../charts
  releaseName: old
  releaseNamespace: unused
  extraArgs: [--include-crds]
  values: ../values/extra.yaml
  valuesMerge: merge
  valuesLocal:
    image: {tag: local, name: local}
helmCharts:
- name: probe
  releaseName: new
sortOptions:
  order: fifo
