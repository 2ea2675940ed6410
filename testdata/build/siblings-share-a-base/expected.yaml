apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  name: settings-prod-4h2mbtbbt6
  namespace: c
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  name: a-settings-prod-4h2mbtbbt6
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  name: b-settings-prod-4h2mbtbbt6
---
apiVersion: v1
data:
  a: b
  debug: "true"
kind: ConfigMap
metadata:
  name: d-settings-prod-tkd9gm2d2c
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-prod
  namespace: c
spec:
  template:
    spec:
      volumes:
      - configMap:
          name: settings-prod-4h2mbtbbt6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: a-web-prod
spec:
  template:
    spec:
      volumes:
      - configMap:
          name: a-settings-prod-4h2mbtbbt6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: b-web-prod
spec:
  replicas: 2
  template:
    spec:
      volumes:
      - configMap:
          name: b-settings-prod-4h2mbtbbt6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: d-web-prod
spec:
  template:
    spec:
      volumes:
      - configMap:
          name: d-settings-prod-tkd9gm2d2c
