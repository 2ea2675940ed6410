{resources: [../base], namespace: c}
