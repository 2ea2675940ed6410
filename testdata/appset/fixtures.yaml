- clusterDecisionResource: {name: chosen}
  parameters:
  - {name: staging, server: 'https://staging.example.invalid', clusterName: staging, reason: nearest}
