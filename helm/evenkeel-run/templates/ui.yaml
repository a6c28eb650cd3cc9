{{- if and .Values.period .Values.ui.service }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "run.name" . }}-ui
  namespace: {{ .Release.Namespace | quote }}
spec:
  # By period, so that it also finds a rerun's driver.
  selector:
    evenkeel.dev/name: {{ include "run.jobName" . | quote }}
    evenkeel.dev/period: {{ quote .Values.period }}
    evenkeel.dev/role: driver
  ports:
    - {name: http, port: 4040}
{{- end }}
