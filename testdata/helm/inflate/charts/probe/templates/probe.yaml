apiVersion: example.com/v1
kind: Probe
metadata:
  name: {{ .Release.Name }}-probe
  namespace: {{ .Release.Namespace }}
  annotations:
spec:
  kubeVersion: {{ .Capabilities.KubeVersion.Version }}
  hasFirst: {{ .Capabilities.APIVersions.Has "first/v1" }}
  hasSecond: {{ .Capabilities.APIVersions.Has "second/v1" }}
  values: {{ toJson .Values }}
