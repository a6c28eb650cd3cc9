{{- if .Values.period }}
{{- $root := pick . "Values" "Release" "Chart" }}
{{- include "run.prepareContext" $root }}
{{- $inGit := merge (dict "Values" (deepCopy $root.Values)) (omit $root "Values") }}
{{- $run := include "run.object" $root | fromJson }}
{{- $annotations := $run.metadata.annotations }}
{{- $held := (get $annotations "evenkeel.dev/policy" | fromJson).hold }}

{{- /* A run that exists stays in the form that it has: held, or not. */}}
{{- $stored := lookup $run.apiVersion $run.kind .Release.Namespace $run.metadata.name }}
{{- if and $stored (not $stored.metadata.ownerReferences) }}
{{- $held = false }}
{{- else if or $stored $held $root.Values.keptFixes }}
{{- $holder := lookup "v1" "ConfigMap" .Release.Namespace $run.metadata.name }}
{{- $stored = dict }}
{{- if eq (dig "metadata" "labels" "evenkeel.dev/role" "" $holder) "held" }}
{{- $held = true }}
{{- $stored = dict "metadata" $holder.metadata "spec" (get $holder.data "spec.json" | fromJson) }}
{{- end }}
{{- end }}

{{- /* It also keeps the fixes that it was made with. */}}
{{- $fixes := "" }}
{{- if not $stored }}
{{- include "run.refuseHazards" $root }}
{{- $fixes = include "run.keptFixes" $root }}
{{- else }}
{{- with dig "metadata" "annotations" "evenkeel.dev/fixes" "" $stored }}{{ $fixes = (fromJson .).fixes | toJson }}{{ end }}
{{- end }}
{{- if $fixes }}
{{- $_ := set $annotations "evenkeel.dev/fixes" (include "run.applyFixes" (dict "root" $root "fixes" (fromJsonArray $fixes))) }}
{{- $fixed := include "run.object" $root | fromJson }}
{{- $_ = set $run "spec" $fixed.spec }}
{{- $_ = set $annotations "evenkeel.dev/spec-hash" (get $fixed.metadata.annotations "evenkeel.dev/spec-hash") }}
{{- end }}

{{- $_ := set $annotations "evenkeel.dev/chart" .Chart.Version }}
{{- $_ = set $annotations "evenkeel.dev/values" (include "run.valueHashes" $inGit) }}
{{- $_ = set $annotations "evenkeel.dev/policy" (set (get $annotations "evenkeel.dev/policy" | fromJson) "hold" $held | toJson) }}
{{- with $stored }}
{{- include "run.keepStored" (dict "root" $inGit "run" $run "stored" .) }}
{{- end }}
{{- if $held }}
{{- $_ = set $run.metadata.labels "evenkeel.dev/role" "held" }}
{{- $run = dict "apiVersion" "v1" "kind" "ConfigMap" "metadata" $run.metadata "data" (dict "apiVersion" $run.apiVersion "spec.json" (toJson $run.spec)) }}
{{- end }}
{{- toYaml $run }}
{{- end }}
