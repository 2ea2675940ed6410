{{- range list "test" "pre-install" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-{{ . }}
  namespace: {{ $.Release.Namespace }}
  annotations:
    helm.sh/hook: {{ . }}
{{- end }}
