apiVersion: v1
kind: Pod
metadata: {name: pod}
spec:
  volumes:
  containers: [{image: 'twice:1'}, {image: 'r.io/axb:1'}, {image: 'pinned@sha256:abc'}]
---
{apiVersion: example.com/v1, kind: Deep, metadata: {name: deep}, a: {b: {containers: [{image: 'twice:1'}]}}}
