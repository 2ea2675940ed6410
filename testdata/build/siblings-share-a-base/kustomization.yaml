resources: [a, b, c, d]
nameSuffix: -prod
