{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (include "cairn.labels" . | fromYaml) $monitoring.labels }}
{{- $selectors := dict .Release.Name (include "cairn.selector" .) }}
{{- if include "cairn.hasGateways" . }}
  {{- $_ := set $selectors (print .Release.Name "-gateway") (include "cairn.partSelector" (list . "gateway")) }}
{{- end }}
{{- range $name, $selector := ternary $selectors dict (not (empty $monitoring.podMonitor)) }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  # Gives job="{{ get (fromYaml $selector) "app.kubernetes.io/name" }}", which the alerts and the dashboard rely on.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      interval: 15s
      relabelings:
        - { action: replace, sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance }
        {{- if include "cairn.hasGateways" $ }}
        - { action: replace, replacement: {{ include "cairn.world" $ | quote }}, targetLabel: world }
        {{- end }}
      {{- if $.Values.tlsSecret }}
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
