apiVersion: krmfn/v1
kind: Substitute
metadata:
  name: cluster
values:
  SERVER: https://staging.example.com:6443
  CLUSTER: staging
