apiVersion: example.com/v1
kind: Crew
metadata:
  name: first
---
apiVersion: example.com/v1
kind: Crew
members:
- name: b
- name: a
metadata:
  name: last
