{{/* Fails for values that would silently lose alerts or show a password. A run that exists is not asked. */}}
{{- define "run.refuseHazards" -}}
{{- /* The class NewRunFlags has the same list. */ -}}
{{- range $key, $needed := dict "spark.eventLog.dir" "file:/var/evenkeel" "spark.eventLog.enabled" "true" "spark.ui.enabled" "true" "spark.ui.port" "4040" -}}
{{- if ne (dig $key $needed $.Values.conf | toString | lower) $needed -}}
{{- fail (printf "conf: %s would hide the run from its sidecar, so that no alert could fire for it. Remove it. exporter.archive says where event logs are kept." $key) -}}
{{- end -}}
{{- end -}}
{{- if contains "@" .Values.exporter.pushgateway -}}
{{- fail "exporter.pushgateway holds a password, which anyone who may see the pod could read. Leave it empty, and put EVENKEEL_PUSHGATEWAY in secretEnv." -}}
{{- end -}}
{{- end -}}
