namePrefix: base-
resources: [plain.yaml]
configMapGenerator:
- {name: merged, literals: [a=1]}
- {name: replaced, literals: [a=1]}
