{{/* Hashes of personal values. */}}

{{/* Not empty if the values ask for hashes everywhere. As in the plugin, a misspelt "true" does too. */}}
{{- define "run.hashesKeys" -}}
{{- $setting := dig "spark.evenkeel.hashKeys" false .Values.conf | toString | trim | lower -}}
{{- if or .Values.exporter.hashKeys (ne $setting "false") }}true{{ end -}}
{{- end -}}

{{/* The namespace's key, which the monitor makes, unless the job has its own. Without it, the key is random. */}}
{{- define "run.hashKeyEnv" -}}
{{- if not (or (hasKey .Values.secretEnv "EVENKEEL_HASH_SECRET") (hasKey .Values.env "EVENKEEL_HASH_SECRET")) -}}
- {name: EVENKEEL_HASH_SECRET, valueFrom: {secretKeyRef: {name: evenkeel-hash-key, key: key, optional: true}}}
{{- end -}}
{{- end -}}
