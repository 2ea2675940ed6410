---
Resources: [ base, deployment.yaml ]  # stays: behind a list
images: [
  # stays: above an item
  {name: web, newName: nginx},
  {name: nginx, newTag: "2"},
]
replicas: []
commonLabels: {app: shop,tier: 'web'}
commonAnnotations:
labels:
    -   includeSelectors: yes
        pairs: {part: front}
    -   pairs:
            team: shop
secretGenerator: [{name: login, namespace: default, literals: [mode=safe]}]
namespace: first
namespace: ~
