{{- if .Values.schedule.enabled }}
{{- if .Values.period }}
{{- fail "A schedule belongs to the job's template. Leave period empty." }}
{{- end }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "run.jobName" . }}-schedule
  namespace: {{ .Release.Namespace | quote }}
spec:
  schedule: {{ quote .Values.schedule.cron }}
  timeZone: {{ quote .Values.sla.timeZone }}
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: 600
      template:
        {{- with include "run.podLabels" . | fromJson }}
        metadata:
          labels: {{ toJson . }}
        {{- end }}
        spec:
          restartPolicy: Never
          serviceAccountName: evenkeel-schedule
          securityContext: {{ toJson .Values.podSecurityContext }}
          {{- with .Values.image.pullSecrets }}
          imagePullSecrets:
            {{- range . }}
            - name: {{ quote . }}
            {{- end }}
          {{- end }}
          containers:
            - name: schedule
              {{- include "run.evenkeelContainer" . | nindent 14 }}
              args: [schedule, {{ include "run.jobName" . | quote }}]
              env:
                - {name: EVENKEEL_JAVA_OPTS, value: -XX:MaxRAMPercentage=60}
              resources: {{ include "run.resources" (list .Values.schedule.resources "50m" "1" "384Mi") }}
{{- end }}
