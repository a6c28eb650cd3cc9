{{/*
A one-pod server and its Service, both named evenkeel-<name>. Takes: root, name, port, ready (a path),
settings (image, command, resources, and size and storageClass if it keeps data), args, and optionally
env, account, and files: volumes by the path to mount them at. It may write to /tmp and /state.
*/}}
{{- define "evenkeel.server" -}}
{{- $name := print "evenkeel-" .name -}}
{{- $labels := dict "app.kubernetes.io/name" $name "app.kubernetes.io/part-of" "evenkeel" -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ quote .root.Release.Namespace }}
  labels: {{ toJson $labels }}
spec:
  selector: {{ toJson $labels }}
  ports:
    - {name: http, port: {{ .port }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ quote .root.Release.Namespace }}
  labels: {{ toJson $labels }}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {{ toJson $labels }}
  template:
    metadata:
      labels: {{ toJson $labels }}
      {{- with .config }}
      annotations:
        evenkeel.dev/config-hash: {{ toJson . | sha256sum | quote }}
      {{- end }}
    spec:
      serviceAccountName: {{ .account | default "default" }}
      automountServiceAccountToken: {{ not (empty .account) }}
      {{- include "evenkeel.podBasics" .root | nindent 6 }}
      containers:
        - name: {{ .name }}
          image: {{ quote .settings.image }}
          imagePullPolicy: {{ .root.Values.image.pullPolicy }}
          {{- with .settings.command }}
          command: {{ toJson . }}
          {{- end }}
          {{- with .args }}
          args: {{ toJson . }}
          {{- end }}
          {{- with .env }}
          env: {{ toJson . }}
          {{- end }}
          ports:
            - {name: http, containerPort: {{ .port }}}
          readinessProbe:
            httpGet: {path: {{ .ready }}, port: http}
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 10
          resources: {{ toJson .settings.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: state, mountPath: /state}
            {{- range $path, $_ := .files }}
            - {name: {{ base $path }}, mountPath: {{ $path }}, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if .settings.size }}
        - {name: state, persistentVolumeClaim: {claimName: {{ $name }}}}
        {{- else }}
        - {name: state, emptyDir: {}}
        {{- end }}
        {{- range $path, $volume := .files }}
        - {{ merge (dict "name" (base $path)) $volume | toJson }}
        {{- end }}
{{- if .settings.size }}
---
{{ include "evenkeel.claim" (dict "root" .root "name" $name "settings" .settings) }}
{{- end }}
{{- end -}}

{{- define "evenkeel.podBasics" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 185
  runAsGroup: 185
  fsGroup: 185
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end -}}

{{- define "evenkeel.claim" -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .name }}
  namespace: {{ quote .root.Release.Namespace }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
spec:
  accessModes: [{{ .settings.accessMode | default "ReadWriteOnce" }}]
  {{- with .settings.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .settings.size }}}
{{- end -}}

{{/* Takes: root, name, data, and optionally labels. */}}
{{- define "evenkeel.configMap" -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: evenkeel-{{ .name }}
  namespace: {{ quote .root.Release.Namespace }}
  {{- with .labels }}
  labels: {{ toJson . }}
  {{- end }}
data: {{- toYaml .data | nindent 2 }}
{{- end -}}
