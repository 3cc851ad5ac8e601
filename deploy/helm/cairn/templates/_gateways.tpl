{{/* Empty without gateways. The values may be missing, after `helm upgrade --reuse-values` from an older chart. */}}
{{- define "cairn.hasGateways" -}}
{{- if (.Values.gateways).enabled }}
  {{- if not (and (hasKey .Values.gateways "cpuPercent") (.Values.nats).image (.Values.nats).external) }}
    {{- fail "the defaults of gateways and nats are missing; upgrade with --reset-then-reuse-values" }}
  {{- end }}
  {{- if eq .Values.kind "Fleet" }}{{ fail "gateways serve one lasting world; use kind=StatefulSet" }}{{ end }}
  {{- true }}
{{- end }}
{{- end }}

{{/* Empty unless the chart runs the broker. */}}
{{- define "cairn.hasBroker" -}}
{{- if include "cairn.hasGateways" . }}
  {{- if not (or .Values.nats.external.urls .Values.nats.external.urlsSecret) }}true{{ end }}
{{- end }}
{{- end }}

{{/* Refuses values that do not go together. */}}
{{- define "cairn.checkGateways" -}}
{{- $gateways := .Values.gateways }}
{{- $nats := .Values.nats }}
{{- $external := $nats.external }}
{{- if not (or .Values.tokensSecret (get .Values.settings "no-auth")) }}
  {{- fail "gateways need tokensSecret, or settings.no-auth: they cannot read the tokens on the world's volume" }}
{{- end }}
{{- range list "nats" "world" "gateway-key" "nats-creds" "nats-ca" "nats-cert" "nats-key" }}
  {{- if or (hasKey $.Values.settings .) (hasKey ($gateways.settings | default dict) .) }}
    {{- fail (printf "settings.%s cannot be set with gateways: it follows from the values under gateways and nats" .) }}
  {{- end }}
{{- end }}
{{- if $gateways.maxReplicas }}
  {{- if or (lt (int $gateways.replicas) 1) (lt (int $gateways.maxReplicas) (int $gateways.replicas)) }}
    {{- fail "with gateways.maxReplicas, gateways.replicas must be from 1 to that" }}
  {{- end }}
  {{- if not (or (($gateways.resources).requests).cpu (($gateways.resources).limits).cpu) }}
    {{- fail "gateways.maxReplicas needs gateways.resources.requests.cpu, to scale by" }}
  {{- end }}
{{- end }}
{{- if include "cairn.hasBroker" . }}
  {{- range list "credsSecret" "caSecret" "tlsSecret" }}
    {{- if get $external . }}{{ fail (printf "nats.external.%s needs nats.external.urls or urlsSecret" .) }}{{ end }}
  {{- end }}
  {{- /* A StatefulSet with a name of over 52 characters cannot label its pods. */}}
  {{- if gt (len .Release.Name) 47 }}{{ fail "with the chart's broker, a release's name is at most 47 characters" }}{{ end }}
{{- else if and $external.urls $external.urlsSecret }}
  {{- fail "give nats.external.urls or urlsSecret, not both" }}
{{- else if or $nats.passwordSecret (gt (int $nats.replicas) 1) }}
  {{- fail "nats.replicas and nats.passwordSecret are for the chart's broker, not for nats.external" }}
{{- end }}
{{- range $external.urls }}
  {{- if contains "@" . }}{{ fail "a password in nats.external.urls would show in the pod's spec; use urlsSecret" }}{{ end }}
  {{- if and (or $external.caSecret $external.tlsSecret) (not (hasPrefix "tls://" .)) }}
    {{- fail "with nats.external.caSecret or tlsSecret, each URL must start with tls://" }}
  {{- end }}
{{- end }}
{{- end }}

{{/* These three take a list of the root and "gateway" or "nats". The world's Service must not select either. */}}
{{- define "cairn.partSelector" -}}
app.kubernetes.io/name: cairn-{{ last . }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- end }}

{{- define "cairn.partMetadata" -}}
name: {{ (first .).Release.Name }}-{{ last . }}
labels:
  {{- merge (include "cairn.partSelector" . | fromYaml) (include "cairn.labels" (first .) | fromYaml) | toYaml | nindent 2 }}
{{- end }}

{{- define "cairn.partPodSpec" -}}
enableServiceLinks: false
automountServiceAccountToken: false
securityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "cairn.partSelector" . | nindent 8 }}
{{- end }}

{{/* A Secret of one random value, which upgrades keep. Takes a list of the root, "gateway" or "nats", and the key. */}}
{{- define "cairn.madeSecret" -}}
{{- $release := (first .).Release }}
{{- $before := lookup "v1" "Secret" $release.Namespace (print $release.Name "-" (index . 1)) -}}
apiVersion: v1
kind: Secret
metadata: {{- include "cairn.partMetadata" (initial .) | nindent 2 }}
data:
  {{ last . }}: {{ dig "data" (last .) (randAlphaNum 64 | b64enc) $before | quote }}
{{- end }}

{{- define "cairn.disruptionBudget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "cairn.partMetadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  # No gateway is ready while its world is down, and that must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "cairn.partSelector" . | nindent 6 }}
{{- end }}

{{- define "cairn.world" -}}
{{ .Values.gateways.world | default .Release.Name }}
{{- end }}

{{/* Not a CAIRN_ variable, which would be a near miss of a setting. */}}
{{- define "cairn.brokerPassword" -}}
- name: NATS_PASSWORD
  valueFrom:
    secretKeyRef: { name: {{ .Values.nats.passwordSecret | default (print .Release.Name "-nats") | quote }}, key: nats-password }
{{- end }}

{{/*
The URL of each pod of the chart's broker, with commas between. Takes a list of the root, a user and a port.
Kubernetes fills in the password as a container starts, provided that NATS_PASSWORD comes earlier among its variables.
*/}}
{{- define "cairn.brokerUrls" -}}
{{- $root := first . }}
{{- $name := print $root.Release.Name "-nats" }}
{{- range until (int $root.Values.nats.replicas) }}
  {{- if . }},{{ end }}nats://{{ index $ 1 }}:$(NATS_PASSWORD)@{{ $name }}-{{ . }}.{{ $name }}.{{ $root.Release.Namespace }}.svc:{{ last $ }}
{{- end }}
{{- end }}

{{/* The variables by which the world and its gateways find and trust each other. */}}
{{- define "cairn.linkEnv" -}}
{{- $external := .Values.nats.external }}
{{- $settings := dict "world" (include "cairn.world" .) "gateway-key" "/etc/cairn/link/gateway-key" }}
{{- if include "cairn.hasBroker" . }}
  {{- include "cairn.brokerPassword" . | nindent 0 }}
  {{- $_ := set $settings "nats" (include "cairn.brokerUrls" (list . "cairn" 4222)) }}
{{- else if $external.urls }}
  {{- $_ := set $settings "nats" $external.urls }}
{{- else }}
- name: CAIRN_NATS
  valueFrom:
    secretKeyRef: { name: {{ quote $external.urlsSecret }}, key: urls }
{{- end }}
{{- if $external.credsSecret }}{{ $_ := set $settings "nats-creds" "/etc/cairn/link/nats.creds" }}{{ end }}
{{- if $external.caSecret }}{{ $_ := set $settings "nats-ca" "/etc/cairn/link/ca.crt" }}{{ end }}
{{- if $external.tlsSecret }}
  {{- $settings = merge $settings (dict "nats-cert" "/etc/cairn/link/tls.crt" "nats-key" "/etc/cairn/link/tls.key") }}
{{- end }}
{{- include "cairn.variables" $settings }}
{{- end }}

{{/* The files that those variables name. */}}
{{- define "cairn.linkVolume" -}}
- name: link
  projected:
    sources:
      - secret:
          name: {{ .Values.gateways.keySecret | default (print .Release.Name "-gateway") | quote }}
          items: [{ key: gateway-key, path: gateway-key }]
      {{- with .Values.nats.external.credsSecret }}
      - secret:
          name: {{ quote . }}
          items: [{ key: nats.creds, path: nats.creds }]
      {{- end }}
      {{- with .Values.nats.external.caSecret }}
      - secret:
          name: {{ quote . }}
          items: [{ key: ca.crt, path: ca.crt }]
      {{- end }}
      {{- with .Values.nats.external.tlsSecret }}
      - secret:
          name: {{ quote . }}
          items: [{ key: tls.crt, path: tls.crt }, { key: tls.key, path: tls.key }]
      {{- end }}
{{- end }}

{{/* A gateway's variables. It takes the world's settings, but for those that size the world or name its files. */}}
{{- define "cairn.gatewayEnv" -}}
{{- $settings := omit (deepCopy .Values.settings) "memory-mib" "threads" "scene" "script" "data" "record" "recordings" "play" }}
{{- range $key, $value := .Values.gateways.settings }}{{ $_ := set $settings $key $value }}{{ end }}
{{- range $key, $value := $settings }}
  {{- if regexMatch "[\",](/etc/cairn/scene|/data)[/\"]" (toJson $value) }}
    {{- fail (printf "settings.%s names a file that only the world has; give gateways.settings.%s another, or \"\"" $key $key) }}
  {{- end }}
{{- end }}
{{- include "cairn.addAccess" (list . $settings) }}
{{- include "cairn.variables" $settings }}
{{- include "cairn.linkEnv" . }}
{{- end }}
