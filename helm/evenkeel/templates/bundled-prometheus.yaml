{{- define "evenkeel.prometheusConfig" -}}
global:
  scrape_interval: {{ .Values.bundled.prometheus.interval }}
  evaluation_interval: {{ .Values.bundled.prometheus.interval }}
{{- if eq .Values.alerts.engine "prometheus" }}
rule_files: [rules.yaml]
alerting:
  alertmanagers:
    - static_configs: [{targets: ["evenkeel-alertmanager:9093"]}]
{{- end }}
scrape_configs:
  {{- range $job, $port := dict "evenkeel-pushgateway" 9091 "evenkeel-monitor" 9464 }}
  - job_name: {{ $job }}
    honor_labels: true
    static_configs:
      - targets: ["{{ $job }}:{{ $port }}"]
        labels: {namespace: {{ quote $.Release.Namespace }}}
  {{- end }}
{{- end -}}

{{- if .Values.bundled.enabled }}
{{- $config := dict "prometheus.yaml" (include "evenkeel.prometheusConfig" .) "rules.yaml" (include "evenkeel.prometheusRules" .) }}
{{ include "evenkeel.configMap" (dict "root" . "name" "prometheus" "data" $config) }}
---
{{ include "evenkeel.server" (dict
  "root" . "name" "prometheus" "port" 9090 "ready" "/-/ready" "settings" .Values.bundled.prometheus "config" $config
  "files" (dict "/config" (dict "configMap" (dict "name" "evenkeel-prometheus")))
  "args" (list "--config.file=/config/prometheus.yaml" "--storage.tsdb.path=/state/tsdb" (print "--storage.tsdb.retention.time=" .Values.bundled.prometheus.retention))) }}
{{- end }}
