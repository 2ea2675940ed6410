apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
parts:
- {name: main, image: web, port: 80}
- {name: logger, image: logger}
