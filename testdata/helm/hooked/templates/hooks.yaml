{{- range list "pre-install" "pre-upgrade" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    helm.sh/hook: {{ . }}
data:
  role: {{ . }}
{{- end }}
