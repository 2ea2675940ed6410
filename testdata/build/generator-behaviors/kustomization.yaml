resources: [base]
configMapGenerator:
- {name: merged, behavior: merge, literals: [b=2]}
- {name: replaced, behavior: replace, literals: [b=2]}
- {name: plain, behavior: merge, literals: [b=2]}
