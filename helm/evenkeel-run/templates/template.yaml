{{- if not .Values.period }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "run.jobName" . }}-template
  namespace: {{ .Release.Namespace | quote }}
  labels:
    evenkeel.dev/template: {{ include "run.jobName" . | quote }}
data:
  run.json: {{ include "run.object" . | quote }}
  schedule.json: {{ merge (pick .Values.schedule "every" "after" "lookback" "since" "attempts" "recheck") (dict "due" .Values.sla.due "time_zone" .Values.sla.timeZone) | toJson | quote }}
{{- end }}
