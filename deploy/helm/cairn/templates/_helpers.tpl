{{- define "cairn.selector" -}}
app.kubernetes.io/name: cairn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "cairn.labels" -}}
{{ include "cairn.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{/* The ConfigMap that holds the scene, if there is one. */}}
{{- define "cairn.sceneConfigMap" -}}
{{- if .Values.scene }}{{ .Release.Name }}-scene{{ else }}{{ .Values.sceneConfigMap }}{{ end }}
{{- end }}

{{/* The source of the volume that holds the scene and its models, if there is a scene. */}}
{{- define "cairn.sceneVolume" -}}
{{- $given := list }}
{{- range list "scene" "sceneConfigMap" "sceneImage" "sceneVolume" }}
  {{- if get $.Values . }}{{ $given = append $given . }}{{ end }}
{{- end }}
{{- if gt (len $given) 1 }}{{ fail (printf "give %s or %s, not both" (first $given) (last $given)) }}{{ end }}
{{- if and .Values.scenePath (not (without $given "scene")) }}
  {{- fail "scenePath needs sceneConfigMap, sceneImage or sceneVolume" }}
{{- end }}
{{- if .Values.sceneImage -}}
emptyDir: {}
{{- else if .Values.sceneVolume }}
  {{- toYaml .Values.sceneVolume }}
{{- else if $given -}}
configMap: { name: {{ include "cairn.sceneConfigMap" . | quote }} }
{{- end }}
{{- end }}

{{/* What the `restricted` pod security standard asks of each container. */}}
{{- define "cairn.confinement" -}}
runAsNonRoot: true
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end }}

{{/* The registry's Secrets, and where a pod may run. Takes a list of the root and the values that place the pod. */}}
{{- define "cairn.placement" -}}
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "affinity" }}
{{- with $value }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- define "cairn.image" -}}
"{{ required "image.repository must say where you pushed the image" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
{{- end }}

{{- define "cairn.probes" -}}
{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.tlsSecret) -}}
livenessProbe:
  httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
  periodSeconds: 5
  timeoutSeconds: 5
  failureThreshold: 3
readinessProbe:
  httpGet: { path: /readyz, port: http, scheme: {{ $scheme }} }
  periodSeconds: 5
  timeoutSeconds: 5
{{- end }}

{{/* Adds the ports, tokens and TLS to settings. Takes a list of the root and the settings, which it changes. */}}
{{- define "cairn.addAccess" -}}
{{- $values := (first .).Values }}
{{- $settings := last . }}
{{- range list "operator-token" "player-token" "viewer-token" }}
  {{- if hasKey $settings . }}{{ fail (printf "settings.%s would show in the pod's spec; use tokensSecret" .) }}{{ end }}
{{- end }}
{{- range list "listen" "http" }}
  {{- if hasKey $settings . }}{{ fail (printf "settings.%s cannot be set: the chart relies on its own ports" .) }}{{ end }}
{{- end }}
{{- /* The server takes this as every address of both families, or of IPv4 on a node without IPv6. */}}
{{- $settings = merge $settings (dict "listen" "[::]:7420" "http" "[::]:7421") }}
{{- if $values.tokensSecret }}
  {{- $settings = merge $settings (dict "tokens-file" "/etc/cairn/tokens/tokens") }}
{{- end }}
{{- if or $values.tokensSecret (get $settings "no-auth") }}
  {{- $_ := set $settings "make-tokens" false }}
{{- else if eq $values.kind "Fleet" }}
  {{- fail "a Fleet needs tokensSecret, or settings.no-auth" }}
{{- end }}
{{- if $values.tlsSecret }}
  {{- $settings = merge $settings (dict "tls-cert" "/etc/cairn/tls/tls.crt" "tls-key" "/etc/cairn/tls/tls.key") }}
{{- end }}
{{- end }}

{{/* The user's settings, and those that follow from the other values, as variables. */}}
{{- define "cairn.env" -}}
{{- $settings := deepCopy .Values.settings }}
{{- include "cairn.addAccess" (list . $settings) }}
{{- if include "cairn.sceneVolume" . }}
  {{- $settings = merge $settings (dict "scene" (print "/etc/cairn/scene/" (.Values.scenePath | default "scene.toml"))) }}
{{- end }}
{{- if eq .Values.kind "Fleet" }}
  {{- $settings = merge $settings (dict "data" "" "recordings" "/data/recordings" "stop-when-empty" .Values.fleet.stopWhenEmpty) }}
{{- end }}
{{- if and (hasKey $settings "data") (not $settings.data) }}
  {{- /* Without a folder of its own, the server would keep the world in its user's state folder. */}}
  {{- $_ := set $settings "no-save" true }}
{{- else if get $settings "no-save" }}
  {{- fail "settings.no-save cannot be set on a world that has a data folder; use kind=Fleet" }}
{{- end }}
{{- include "cairn.variables" $settings }}
{{- if include "cairn.hasGateways" . }}{{ include "cairn.linkEnv" . }}{{ end }}
{{- end }}

{{- define "cairn.variables" -}}
{{- range $key, $value := . }}
- name: CAIRN_{{ $key | upper | replace "-" "_" }}
  {{- if kindIs "slice" $value }}
  value: {{ join "," $value | quote }}
  {{- else if kindIs "string" $value }}
  value: {{ quote $value }}
  {{- else }}
  value: {{ toJson $value | quote }}{{/* Which, unlike toString, does not write a million as 1e+06. */}}
  {{- end }}
{{- end }}
{{- end }}

{{/* The pod template of either kind. */}}
{{- define "cairn.pod" -}}
{{- $lasting := eq .Values.kind "StatefulSet" }}
{{- $scene := include "cairn.sceneVolume" . }}
{{- $annotations := deepCopy .Values.podAnnotations }}
{{- if and .Values.scene (not $lasting) }}
  {{- /* So that a new scene replaces the servers that are waiting. A lasting world never reads it again. */}}
  {{- $_ := set $annotations "checksum/scene" (sha256sum .Values.scene) }}
{{- end -}}
metadata:
  labels: {{- include "cairn.selector" . | nindent 4 }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  # A Service named cairn, or cairn-anything, would otherwise add CAIRN_* variables of its own.
  enableServiceLinks: false
  {{- if $lasting }}
  automountServiceAccountToken: false
  {{- end }}
  securityContext:
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: { type: RuntimeDefault }
  {{- with include "cairn.placement" (list . .Values) }}{{ trim . | nindent 2 }}{{ end }}
  {{- with .Values.sceneImage }}
  initContainers:
    - name: scene
      image: {{ quote . }}
      imagePullPolicy: {{ $.Values.image.pullPolicy }}
      # With -L, since a link's target may be outside the folder; with -f, since it may run again over its own copy.
      command: [cp, -RLf, /scene/., /etc/cairn/scene]
      # The server's own, which costs the pod nothing more and satisfies a ResourceQuota.
      resources: {{- toYaml $.Values.resources | nindent 8 }}
      securityContext:
        runAsUser: 10001
        {{- include "cairn.confinement" $ | nindent 8 }}
      volumeMounts:
        - { name: scene, mountPath: /etc/cairn/scene }
  {{- end }}
  containers:
    - name: cairn
      image: {{ include "cairn.image" . }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      env: {{- include "cairn.env" . | trim | nindent 8 }}
      ports:
        - { name: http, containerPort: 7421 }
        {{- if $lasting }}
        - { name: game, containerPort: 7420 }
        {{- end }}
      {{- if and $lasting .Values.statefulSet.maintenance }}
      command: [sh, -c, "trap exit TERM; sleep infinity & wait"]
      {{- else if $lasting }}
      # /healthz passes however long loading takes, so there is no startup probe. It fails 30 s into a stuck tick.
      {{- include "cairn.probes" . | nindent 6 }}
      {{- end }}
      resources: {{- toYaml .Values.resources | nindent 8 }}
      securityContext: {{- include "cairn.confinement" . | nindent 8 }}
      volumeMounts:
        - { name: data, mountPath: /data }
        - { name: tmp, mountPath: /tmp }
        {{- if $scene }}
        - { name: scene, mountPath: /etc/cairn/scene, readOnly: true }
        {{- end }}
        {{- if .Values.tokensSecret }}
        - { name: tokens, mountPath: /etc/cairn/tokens, readOnly: true }
        {{- end }}
        {{- if .Values.tlsSecret }}
        - { name: tls, mountPath: /etc/cairn/tls, readOnly: true }
        {{- end }}
        {{- if include "cairn.hasGateways" . }}
        - { name: link, mountPath: /etc/cairn/link, readOnly: true }
        {{- end }}
  volumes:
    - { name: tmp, emptyDir: {} }
    {{- if not $lasting }}
    - { name: data, emptyDir: {} }
    {{- end }}
    {{- with $scene }}
    - name: scene
      {{- . | nindent 6 }}
    {{- end }}
    {{- with .Values.tokensSecret }}
    - { name: tokens, secret: { secretName: {{ quote . }} } }
    {{- end }}
    {{- with .Values.tlsSecret }}
    - { name: tls, secret: { secretName: {{ quote . }} } }
    {{- end }}
    {{- if include "cairn.hasGateways" . }}{{ include "cairn.linkVolume" . | nindent 4 }}{{ end }}
{{- end }}
