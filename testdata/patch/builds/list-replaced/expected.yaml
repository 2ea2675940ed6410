apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts:
- name: main
  port: 81
