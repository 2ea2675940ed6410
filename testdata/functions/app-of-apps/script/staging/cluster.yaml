apiVersion: example.com/v1
kind: SedTransformer
metadata:
  name: cluster
argsOneLiner: -e s|$SERVER|https://staging.example.com:6443|g -e s|$CLUSTER|staging|g
