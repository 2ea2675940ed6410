{apiVersion: v1, kind: ConfigMap, metadata: {name: plain, labels: {n: 1}}, data: {a: 1, blank: null}}
