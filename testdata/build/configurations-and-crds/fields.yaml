nameReference:
- {kind: Service, fieldSpecs: [{kind: Route, path: spec/backends}]}
commonLabels:
- {kind: Route, path: spec/selector, create: true}
