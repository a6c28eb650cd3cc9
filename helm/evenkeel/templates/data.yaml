{{- if .Values.data.enabled }}
{{ include "evenkeel.claim" (dict "root" . "name" "evenkeel-data" "settings" .Values.data) }}
---
{{- /* Most storage classes bind a claim only once a pod mounts it, and helm --wait waits for that. */}}
{{- $pod := include "evenkeel.bindPod" . }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so another pod gets another name.
  name: evenkeel-bind-data-{{ sha256sum $pod | trunc 8 }}
  namespace: {{ quote .Release.Namespace }}
spec:
  template:
    spec: {{- $pod | nindent 6 }}
{{- end }}

{{- define "evenkeel.bindPod" -}}
restartPolicy: OnFailure
{{ include "evenkeel.podBasics" . }}
automountServiceAccountToken: false
containers:
  - name: bind
    image: {{ printf "%s:%v" .Values.image.repository .Values.image.tag | quote }}
    imagePullPolicy: {{ .Values.image.pullPolicy }}
    command: ["true"]
    resources:
      requests: {cpu: 10m, memory: 32Mi}
      limits: {cpu: 100m, memory: 32Mi}
    securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
    volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
volumes: [{name: data, persistentVolumeClaim: {claimName: evenkeel-data, readOnly: true}}]
{{- end }}
