{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (include "cairn.labels" . | fromYaml) $monitoring.labels }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  # Gives job="cairn", which the alerts and the dashboard rely on.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "cairn.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      interval: 15s
      relabelings:
        - { action: replace, sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance }
      {{- if .Values.tlsSecret }}
      scheme: https
      tlsConfig: {{- toYaml $monitoring.tlsConfig | nindent 8 }}
      {{- end }}
{{- end }}
{{- with $monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $.Release.Name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  groups: {{- required "monitoring.rules must be the text of a rule file; use --set-file" (fromYaml .).groups | toYaml | nindent 4 }}
{{- end }}
