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
---
{{- $deletions := list }}
{{- range (first (include "evenkeel.grafanaRules" . | fromYaml).groups).rules }}{{ $deletions = append $deletions (dict "orgId" 1 "uid" .uid) }}{{ end }}
# Grafana keeps a rule until a file deletes it. evenkeel remove --all has it load this one.
apiVersion: v1
kind: ConfigMap
metadata:
  name: evenkeel-grafana-rules-deletion
  namespace: {{ quote .Release.Namespace }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
data:
  # Grafana reads this name before evenkeel-rules.yaml, so that another namespace's rules come back.
  evenkeel-deleted-rules.yaml: {{ dict "apiVersion" 1 "deleteRules" $deletions | toYaml | quote }}
{{- end }}
