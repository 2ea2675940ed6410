{resources: [../base], namePrefix: b-, replicas: [{name: web, count: 2}]}
