{{- if .Values.period }}
{{- $run := include "run.object" . | fromJson }}
{{- /* Where Helm can look, it says this before the API server refuses in its own words. */}}
{{- $stored := lookup $run.apiVersion $run.kind .Release.Namespace $run.metadata.name }}
{{- $hash := get $run.metadata.annotations "evenkeel.dev/spec-hash" }}
{{- if ne $hash (dig "metadata" "annotations" "evenkeel.dev/spec-hash" $hash $stored) }}
{{- fail (printf "The run %s exists with other settings, and a run never changes. To run the period again with these, raise revision." $run.metadata.name) }}
{{- end }}
{{- toYaml $run }}
{{- end }}
