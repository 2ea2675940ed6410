apiVersion: krmfn/v1
kind: Substitute
metadata:
  name: cluster
values:
  SERVER: https://production.example.com:6443
  CLUSTER: production
