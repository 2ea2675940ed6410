configMapGenerator: [{name: c, env: old.env}]
