{{- if .Values.scene }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "cairn.sceneConfigMap" . }}
  labels: {{- include "cairn.labels" . | nindent 4 }}
data:
  scene.toml: {{ toJson .Values.scene }}
{{- end }}
