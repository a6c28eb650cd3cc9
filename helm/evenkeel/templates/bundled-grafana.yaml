{{- define "evenkeel.grafanaContact" -}}
apiVersion: 1
contactPoints:
  - name: evenkeel
    receivers:
      - {uid: evenkeel, type: {{ .Values.alerts.contactPoint.type }}, settings: {url: $CONTACT_URL}}
policies:
  - {receiver: evenkeel, group_by: [alertname, name, period]}
{{- end -}}

{{- if and .Values.bundled.enabled .Values.bundled.grafana.enabled }}
{{- $datasources := list (dict "name" "Prometheus" "uid" .Values.alerts.datasourceUid "type" "prometheus" "access" "proxy" "url" "http://evenkeel-prometheus:9090" "isDefault" true) }}
{{- $providers := list (dict "name" "evenkeel" "folder" "Evenkeel" "type" "file" "options" (dict "path" "/boards")) }}
{{- $provisioning := dict
  "datasources" (dict "evenkeel.yaml" (dict "apiVersion" 1 "datasources" $datasources | toYaml))
  "dashboards" (dict "evenkeel.yaml" (dict "apiVersion" 1 "providers" $providers | toYaml)) }}
{{- $env := list }}
{{- range $name, $value := dict "GF_PATHS_DATA" "/state" "GF_PATHS_PLUGINS" "/state/plugins" "GF_PATHS_LOGS" "/tmp" "GF_PATHS_PROVISIONING" "/provisioning"
  "GF_AUTH_ANONYMOUS_ENABLED" "true" "GF_AUTH_ANONYMOUS_ORG_ROLE" "Viewer" "GF_ANALYTICS_REPORTING_ENABLED" "false"
  "GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION" (toString (empty .Values.bundled.grafana.adminSecret)) }}
{{- $env = append $env (dict "name" $name "value" $value) }}
{{- end }}
{{- with .Values.bundled.grafana.adminSecret }}
{{- $env = append $env (dict "name" "GF_SECURITY_ADMIN_PASSWORD" "valueFrom" (dict "secretKeyRef" (dict "name" . "key" "password"))) }}
{{- end }}
{{- if eq .Values.alerts.engine "grafana" }}
{{- $_ := set $provisioning "alerting" (dict "rules.yaml" (include "evenkeel.grafanaRules" .)) }}
{{- with .Values.alerts.contactPoint.secret }}
{{- $_ = set $provisioning.alerting "contact.yaml" (include "evenkeel.grafanaContact" $) }}
{{- $env = append $env (dict "name" "CONTACT_URL" "valueFrom" (dict "secretKeyRef" (dict "name" . "key" "url"))) }}
{{- end }}
{{- end }}
{{- $files := dict "/boards" (dict "configMap" (dict "name" "evenkeel-dashboards")) }}
{{- range $folder, $data := $provisioning }}
{{- $_ := set $files (print "/provisioning/" $folder) (dict "configMap" (dict "name" (print "evenkeel-grafana-" $folder))) }}
{{ include "evenkeel.configMap" (dict "root" $ "name" (print "grafana-" $folder) "data" $data) }}
---
{{- end }}
{{ include "evenkeel.server" (dict
  "root" . "name" "grafana" "port" 3000 "ready" "/api/health" "settings" .Values.bundled.grafana
  "config" $provisioning "env" $env "files" $files) }}
{{- end }}
