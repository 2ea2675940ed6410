tier: default
order: chart
