{{- if .Values.kubePrometheusStack.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: evenkeel
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson .Values.kubePrometheusStack.labels }}
spec:
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [evenkeel-pushgateway, evenkeel-monitor]}
  endpoints:
    - {port: http, interval: 15s, honorLabels: true}
{{- if eq .Values.alerts.engine "prometheus" }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: evenkeel
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson .Values.kubePrometheusStack.labels }}
spec: {{- include "evenkeel.prometheusRules" . | nindent 2 }}
{{- end }}
{{- end }}
