apiVersion: builtin
kind: HelmChartInflationGenerator
metadata:
  name: probe
name: probe
chartHome: ../charts
releaseName: made
includeCRD: true
valuesInline:
  switch: on
  image: {tag: 1.10}
