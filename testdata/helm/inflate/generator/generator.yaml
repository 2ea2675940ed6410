apiVersion: builtin
kind: HelmChartInflationGenerator
metadata:
  name: probe
name: probe
chartHome: ../charts
releaseName: made
valuesInline:
  switch: on
  image: {tag: 1.10}
