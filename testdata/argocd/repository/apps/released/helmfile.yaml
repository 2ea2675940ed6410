releases:
- name: shop
  namespace: store
  chart: ../../charts/web
  values:
  - replicas: 3
