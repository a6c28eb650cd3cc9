{{- define "evenkeel.alertmanagerConfig" -}}
route:
  receiver: evenkeel
  group_by: [alertname, name, period]
  group_wait: 10s
receivers:
  - name: evenkeel
    {{- with .Values.alerts.contactPoint }}
    {{- if and .secret (eq .type "slack") }}
    slack_configs:
      - api_url_file: /contact/url
        send_resolved: true
        {{- /* The default title holds every label, and nothing escapes those. */}}
        {{- $title := "[{{ .Status | toUpper }}] {{ .GroupLabels.Values | join \" \" }}" }}
        title: {{ quote $title }}
        fallback: {{ quote $title }}
        {{- /* Slack decodes only these three, so html would garble the quotes of a command. */}}
        {{- $escaped := `.Annotations.description | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" | reReplaceAll ">" "&gt;"` }}
        text: {{ print "{{ range .Alerts }}{{ " $escaped " }} {{ .Annotations.runbook_url }}\n{{ end }}" | quote }}
    {{- else if .secret }}
    webhook_configs:
      - url_file: /contact/url
    {{- end }}
    {{- end }}
{{- end -}}

{{- if and .Values.bundled.enabled (eq .Values.alerts.engine "prometheus") }}
{{- $config := dict "alertmanager.yaml" (include "evenkeel.alertmanagerConfig" .) }}
{{- $files := dict "/config" (dict "configMap" (dict "name" "evenkeel-alertmanager")) }}
{{- with .Values.alerts.contactPoint.secret }}{{ $_ := set $files "/contact" (dict "secret" (dict "secretName" .)) }}{{ end }}
{{ include "evenkeel.configMap" (dict "root" . "name" "alertmanager" "data" $config) }}
---
{{ include "evenkeel.server" (dict
  "root" . "name" "alertmanager" "port" 9093 "ready" "/-/ready" "settings" .Values.bundled.alertmanager "config" $config "files" $files
  "args" (list "--config.file=/config/alertmanager.yaml" "--storage.path=/state" "--cluster.listen-address=")) }}
{{- end }}
