{{- define "cairn.brokerConfig" -}}
# With no host, each port takes IPv4 and IPv6.
port: 4222
http_port: 8222
server_name: $POD_NAME
authorization { user: cairn, password: $QUOTED_PASSWORD }
{{- if gt (int .Values.nats.replicas) 1 }}
cluster {
  name: cairn
  port: 6222
  authorization { user: route, password: $QUOTED_PASSWORD }
  routes: $ROUTES
  # Clients are given each pod's name, which outlasts its address.
  no_advertise: true
}
{{- end }}
{{- end }}

{{- if include "cairn.hasBroker" . }}
{{- $nats := .Values.nats }}
{{- $part := list . "nats" }}
{{- $clustered := gt (int $nats.replicas) 1 }}
{{- $config := include "cairn.brokerConfig" . }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "cairn.partMetadata" $part | nindent 2 }}
data:
  nats.conf: | {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "cairn.partMetadata" $part | nindent 2 }}
spec:
  replicas: {{ $nats.replicas }}
  podManagementPolicy: Parallel
  # Time for clients to come back to one pod before an upgrade takes the next.
  minReadySeconds: 10
  serviceName: {{ .Release.Name }}-nats
  selector:
    matchLabels: {{- include "cairn.partSelector" $part | nindent 6 }}
  template:
    metadata:
      labels: {{- include "cairn.partSelector" $part | nindent 8 }}
      annotations: {{- merge (dict "checksum/config" (sha256sum $config)) ($nats.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      {{- include "cairn.partPodSpec" $part | nindent 6 }}
      {{- with include "cairn.placement" (list . $nats) }}{{ trim . | nindent 6 }}{{ end }}
      containers:
        - name: nats
          image: {{ quote $nats.image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [--config, /etc/nats/cairn/nats.conf]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            {{- include "cairn.brokerPassword" . | nindent 12 }}
            # NATS parses a variable as it does its file, so it would take a bare 4e2f for a bad number.
            - name: QUOTED_PASSWORD
              value: '"$(NATS_PASSWORD)"'
            {{- if $clustered }}
            - name: ROUTES
              value: '{{ include "cairn.brokerUrls" (list . "route" 6222) | splitList "," | toJson }}'
            {{- end }}
          ports:
            - { name: client, containerPort: 4222 }
            - { name: monitor, containerPort: 8222 }
            {{- if $clustered }}
            - { name: cluster, containerPort: 6222 }
            {{- end }}
          livenessProbe:
            httpGet: { path: /healthz, port: monitor }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /healthz, port: monitor }
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml $nats.resources | nindent 12 }}
          securityContext: {{- include "cairn.confinement" . | nindent 12 }}
          volumeMounts:
            - { name: config, mountPath: /etc/nats/cairn, readOnly: true }
      volumes:
        - { name: config, configMap: { name: {{ .Release.Name }}-nats } }
---
apiVersion: v1
kind: Service
metadata: {{- include "cairn.partMetadata" $part | nindent 2 }}
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  # A name that was asked for too early would be remembered as missing, for longer than a link waits.
  publishNotReadyAddresses: true
  selector: {{- include "cairn.partSelector" $part | nindent 4 }}
  ports:
    - { name: client, port: 4222, targetPort: client }
    {{- if $clustered }}
    - { name: cluster, port: 6222, targetPort: cluster }
    {{- end }}
{{- if not $nats.passwordSecret }}
---
{{ include "cairn.madeSecret" (append $part "nats-password") }}
{{- end }}
{{- if $clustered }}
---
{{ include "cairn.disruptionBudget" $part }}
{{- end }}
{{- end }}
