kind: Component
configMapGenerator: [{name: settings, behavior: merge, literals: [debug=true]}]
