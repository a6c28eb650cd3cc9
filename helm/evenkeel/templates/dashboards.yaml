{{- $stack := .Values.kubePrometheusStack.enabled }}
{{- if or $stack (and .Values.bundled.enabled .Values.bundled.grafana.enabled) }}
{{ include "evenkeel.configMap" (dict "root" . "name" "dashboards" "labels" (dict "grafana_dashboard" "1") "data" (dict
  "evenkeel-overview.json" (.Files.Get "dashboards/overview.json")
  "evenkeel-run.json" (.Files.Get "dashboards/run.json"))) }}
{{- end }}
{{- if and $stack (eq .Values.alerts.engine "grafana") }}
---
{{ include "evenkeel.configMap" (dict "root" . "name" "grafana-rules" "labels" (dict "grafana_alert" "1") "data" (dict
  "evenkeel-rules.yaml" (include "evenkeel.grafanaRules" .))) }}
{{- end }}
