{{- if .Values.data.enabled }}
{{ include "evenkeel.claim" (dict "root" . "name" "evenkeel-data" "settings" .Values.data) }}
{{- end }}
