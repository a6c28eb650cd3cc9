{{- if not .Values.period }}
{{- $root := pick . "Values" "Release" "Chart" }}
{{- include "run.prepareContext" $root }}
{{- include "run.refuseHazards" $root }}
{{- if and (eq .Values.schedule.every "hour") (gt (len (include "run.jobName" .)) 18) }}
{{- fail "The name of an hourly job may have at most 18 characters, since its runs' names hold the hour too." }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "run.jobName" . }}-template
  namespace: {{ .Release.Namespace | quote }}
  labels:
    evenkeel.dev/template: {{ include "run.jobName" . | quote }}
  annotations:
    evenkeel.dev/policy: {{ include "run.policy" $root | quote }}
data:
  run.json: {{ include "run.object" $root | quote }}
  schedule.json: {{ merge (pick .Values.schedule "every" "after" "lookback" "since" "attempts" "recheck") (dict "due" .Values.sla.due "time_zone" .Values.sla.timeZone) | toJson | quote }}
{{- end }}
