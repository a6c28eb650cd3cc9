{{/* The rule files of dashboards/, with this installation's runbook address and data source. */}}

{{- define "evenkeel.prometheusRules" -}}
{{- .Files.Get "dashboards/prometheus-rules.yaml" | replace "\"docs/runbooks/" (print "\"" .Values.alerts.runbookBaseUrl) -}}
{{- end -}}

{{- define "evenkeel.grafanaRules" -}}
{{- .Files.Get "dashboards/grafana-rules.yaml"
  | replace "\"docs/runbooks/" (print "\"" .Values.alerts.runbookBaseUrl)
  | replace "datasourceUid: \"prometheus\"" (print "datasourceUid: " (quote .Values.alerts.datasourceUid)) -}}
{{- end -}}
