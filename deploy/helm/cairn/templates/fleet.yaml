{{- if eq .Values.kind "Fleet" }}
{{- $fleet := .Values.fleet }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "cairn.labels" . | nindent 4 }}
spec:
  {{- if not $fleet.maxReplicas }}
  replicas: {{ $fleet.replicas }}
  {{- end }}
  template:
    spec:
      ports:
        - { name: game, portPolicy: Dynamic, containerPort: 7420, protocol: TCP }
        {{- if .Values.exposeHttp }}
        - { name: http, portPolicy: Dynamic, containerPort: 7421, protocol: TCP }
        {{- end }}
      health: { initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3 }
      template: {{- include "cairn.pod" . | nindent 8 }}
{{- if $fleet.maxReplicas }}
{{- if or (lt (int $fleet.replicas) 1) (lt (int $fleet.maxReplicas) (int $fleet.replicas)) }}
  {{- fail "with fleet.maxReplicas, fleet.replicas must be from 1 to that" }}
{{- end }}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "cairn.labels" . | nindent 4 }}
spec:
  fleetName: {{ .Release.Name }}
  policy:
    type: Buffer
    buffer:
      bufferSize: {{ $fleet.replicas }}
      maxReplicas: {{ $fleet.maxReplicas }}
{{- end }}
{{- end }}
