apiVersion: example.com/v1
kind: SedTransformer
metadata:
  name: cluster
argsOneLiner: -e s|$SERVER|https://production.example.com:6443|g -e s|$CLUSTER|production|g
