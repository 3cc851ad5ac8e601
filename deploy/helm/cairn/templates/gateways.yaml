{{- if include "cairn.hasGateways" . }}
{{- include "cairn.checkGateways" . }}
{{- $gateways := .Values.gateways }}
{{- $part := list . "gateway" }}
{{- $maintenance := .Values.statefulSet.maintenance }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "cairn.partMetadata" $part | nindent 2 }}
spec:
  {{- if $maintenance }}
  # Without a world none would be ready, and `helm upgrade --wait` would not end.
  replicas: 0
  {{- else if not $gateways.maxReplicas }}
  replicas: {{ $gateways.replicas }}
  {{- end }}
  # The players of a gateway that is replaced need another to go to.
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- include "cairn.partSelector" $part | nindent 6 }}
  template:
    metadata:
      labels: {{- include "cairn.partSelector" $part | nindent 8 }}
      {{- with $gateways.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "cairn.partPodSpec" $part | nindent 6 }}
      {{- with include "cairn.placement" (list . $gateways) }}{{ trim . | nindent 6 }}{{ end }}
      containers:
        - name: gateway
          image: {{ include "cairn.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [gateway]
          env: {{- include "cairn.gatewayEnv" . | trim | nindent 12 }}
          ports:
            - { name: http, containerPort: 7421 }
            - { name: game, containerPort: 7420 }
          {{- include "cairn.probes" . | nindent 10 }}
          # So that the Service has let go of it before its players are told goodbye, and come back.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          resources: {{- toYaml $gateways.resources | nindent 12 }}
          securityContext: {{- include "cairn.confinement" . | nindent 12 }}
          volumeMounts:
            - { name: link, mountPath: /etc/cairn/link, readOnly: true }
            {{- if .Values.tokensSecret }}
            - { name: tokens, mountPath: /etc/cairn/tokens, readOnly: true }
            {{- end }}
            {{- if .Values.tlsSecret }}
            - { name: tls, mountPath: /etc/cairn/tls, readOnly: true }
            {{- end }}
      volumes:
        {{- include "cairn.linkVolume" . | nindent 8 }}
        {{- with .Values.tokensSecret }}
        - { name: tokens, secret: { secretName: {{ quote . }} } }
        {{- end }}
        {{- with .Values.tlsSecret }}
        - { name: tls, secret: { secretName: {{ quote . }} } }
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "cairn.partMetadata" $part | nindent 2 }}
  {{- with $gateways.serviceAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ $gateways.serviceType }}
  ipFamilyPolicy: {{ $gateways.ipFamilyPolicy }}
  {{- if ne $gateways.serviceType "ClusterIP" }}
  # Keeps each player's address, for bans and for the limit on clients from one address.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "cairn.partSelector" $part | nindent 4 }}
  ports:
    - { name: game, port: 7420, targetPort: game }
    {{- if .Values.exposeHttp }}
    - { name: http, port: 7421, targetPort: http }
    {{- end }}
{{- if not $gateways.keySecret }}
---
{{ include "cairn.madeSecret" (append $part "gateway-key") }}
{{- end }}
{{- if $gateways.disruptionBudget }}
---
{{ include "cairn.disruptionBudget" $part }}
{{- end }}
{{- if and $gateways.maxReplicas (not $maintenance) }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "cairn.partMetadata" $part | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ .Release.Name }}-gateway }
  minReplicas: {{ $gateways.replicas }}
  maxReplicas: {{ $gateways.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $gateways.cpuPercent }} }
  behavior:
    # Slowly, since each gateway that goes disconnects its players.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies: [{ type: Pods, value: 1, periodSeconds: 300 }]
{{- end }}
{{- end }}
