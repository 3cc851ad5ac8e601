{{- if eq .Values.kind "StatefulSet" }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "cairn.labels" . | nindent 4 }}
spec:
  # A second replica would be another world behind the same address. Install a release for each world.
  replicas: 1
  # So that an upgrade also replaces a pod that never became ready.
  podManagementPolicy: Parallel
  serviceName: {{ .Release.Name }}
  selector:
    matchLabels: {{- include "cairn.selector" . | nindent 6 }}
  template: {{- include "cairn.pod" . | nindent 4 }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.statefulSet.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.statefulSet.storage }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "cairn.labels" . | nindent 4 }}
  {{- with .Values.statefulSet.serviceAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.statefulSet.serviceType }}
  ipFamilyPolicy: {{ .Values.statefulSet.ipFamilyPolicy | default "PreferDualStack" }}
  {{- if ne .Values.statefulSet.serviceType "ClusterIP" }}
  # Keeps each player's address, for the limit on clients from one address.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "cairn.selector" . | nindent 4 }}
  ports:
    - { name: game, port: 7420, targetPort: game }
    {{- if .Values.exposeHttp }}
    - { name: http, port: 7421, targetPort: http }
    {{- end }}
{{- end }}
