helmGlobals: {chartHome: ../..}
helmCharts: [{name: chart, releaseName: charted, valuesFile: values.yaml}]
