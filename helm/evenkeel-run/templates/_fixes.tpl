{{/*
Kept fixes, which the monitor and evenkeel rerun --keep store in the ConfigMap <name>-state. The classes
SettingFix and AppliedFixes have the same forms and rules.
*/}}

{{/* The Spark settings and the strategy, as a JSON object. */}}
{{- define "run.settings" -}}
{{- $settings := include "run.conf" . | fromJson -}}
{{- with ternary (get $settings "spark.evenkeel.strategy") .Values.strategy (eq .Values.job "custom") }}{{ $_ := set $settings "strategy" . }}{{ end -}}
{{- toJson $settings -}}
{{- end -}}

{{/* The job's kept fixes as a JSON list; nothing at all if the cluster cannot be read. */}}
{{- define "run.keptFixes" -}}
{{- /* Every namespace has this ConfigMap. */ -}}
{{- if and .Values.keptFixes (lookup "v1" "ConfigMap" .Release.Namespace "kube-root-ca.crt") -}}
{{- $state := lookup "v1" "ConfigMap" .Release.Namespace (print (include "run.jobName" .) "-state") -}}
{{- dig "data" "document.json" "{}" $state | fromJson | dig "fixes" list | toJson -}}
{{- end -}}
{{- end -}}

{{/*
Puts into the values each fix whose setting they still have as it was. It gives the run's annotation, and
takes the root and the fixes.
*/}}
{{- define "run.applyFixes" -}}
{{- $root := .root -}}
{{- $values := $root.Values -}}
{{- $inGit := include "run.settings" $root | fromJson -}}
{{- $applied := list -}}
{{- $flags := dict -}}
{{- range $fix := .fixes -}}
{{- $isStrategy := eq $fix.setting "strategy" -}}
{{- if and (eq (get $inGit $fix.setting) $fix.in_git) (or (not $isStrategy) (ne $values.job "custom") (include "run.hasPlugin" $root)) -}}
{{- $applied = append $applied $fix -}}
{{- $_ := set $flags $fix.setting (ternary (print "--strategy " $fix.value) (print "--conf " $fix.setting "=" $fix.value) $isStrategy) -}}
{{- $_ = set (ternary $values $values.conf $isStrategy) $fix.setting $fix.value -}}
{{- /* The overhead follows the memory, and the CPU request the cores. */ -}}
{{- if regexMatch "^spark\\.(driver|executor)\\.(memory|cores)$" $fix.setting -}}
{{- $path := splitList "." $fix.setting -}}
{{- $_ = set (get $values (index $path 1)) (last $path) $fix.value -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- $replaced := dict -}}
{{- range $key, $value := include "run.settings" $root | fromJson -}}
{{- if ne $value (get $inGit $key) }}{{ $_ := set $replaced $key (get $inGit $key) }}{{ end -}}
{{- end -}}
{{- $words := list -}}
{{- range $flags }}{{ $words = append $words . }}{{ end -}}
{{- $_ := set $root "Fix" (join " " $words) -}}
{{- dict "fixes" $applied "in_git" $replaced | toJson -}}
{{- end -}}
