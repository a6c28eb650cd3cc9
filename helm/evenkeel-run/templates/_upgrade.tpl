{{/*
A run never changes, but a newer chart renders another spec from the same values. So a run records its
values, and an upgrade that leaves them alone applies the spec that the cluster already has.
*/}}

{{/* A short hash of each value that shapes the run's spec, as a JSON object. */}}
{{- define "run.valueHashes" -}}
{{- /* The user chooses the keys of these maps, so a new key is a change. Elsewhere it is a newer chart's. */ -}}
{{- $open := list "conf" "env" "secretEnv" "secretFiles" "podAnnotations" "podLabels" "podSecurityContext" -}}
{{- $hashes := dict -}}
{{- range $name, $value := omit .Values "chart" "schedule" "ui" "global" "heal" "keptFixes" "notify" "historyServer" "hold" "dependsOn" "rerunStale" -}}
{{- if and (kindIs "map" $value) (not (has $name $open)) -}}
{{- range $key, $inner := $value }}{{ $_ := set $hashes (print $name "." $key) (toJson $inner | sha256sum | trunc 6) }}{{ end -}}
{{- else -}}
{{- $_ := set $hashes $name (toJson $value | sha256sum | trunc 6) -}}
{{- end -}}
{{- end -}}
{{- omit $hashes "sla.due" "sla.timeZone" | toJson -}}
{{- end -}}

{{/* The names of the values that differ from those a run recorded, as a JSON list. */}}
{{- define "run.changedValues" -}}
{{- $recorded := get .stored.metadata.annotations "evenkeel.dev/values" | fromJson -}}
{{- if ne .root.Chart.Version (get .stored.metadata.annotations "evenkeel.dev/chart") -}}
{{- /* Add any other value whose default changes between two charts. */ -}}
{{- $recorded = omit $recorded "image.tag" -}}
{{- end -}}
{{- $changed := list -}}
{{- range $name, $hash := include "run.valueHashes" .root | fromJson -}}
{{- if ne $hash (get $recorded $name | default $hash) }}{{ $changed = append $changed $name }}{{ end -}}
{{- end -}}
{{- toJson $changed -}}
{{- end -}}

{{/*
The same for a run of chart 0.1.0, which recorded nothing. It names the main values that its spec does not
hold. Dollars are left out on both sides, since the spec doubles some of them.
*/}}
{{- define "run.valuesMissingFromSpec" -}}
{{- $values := .root.Values -}}
{{- $spec := toJson .stored.spec | replace "$" "" -}}
{{- $wanted := dict
  "input.path" (ternary list (list (trimSuffix "/" $values.input.path)) (has $values.job (list "sql" "custom")))
  "args" $values.args -}}
{{- if eq $values.job "custom" -}}
{{- range list "image" "file" }}{{ $_ := set $wanted (print "custom." .) (list (get $values.custom .)) }}{{ end -}}
{{- $_ := set $wanted "custom.args" $values.custom.args -}}
{{- else -}}
{{- range $key, $value := pick $values.output "path" "format" "catalog" "catalogTable" }}{{ $_ := set $wanted (print "output." $key) (list $value) }}{{ end -}}
{{- $_ := set $wanted "strategy" (list $values.strategy) -}}
{{- end -}}
{{- if eq $values.job "sql" }}{{ $_ := set $wanted "sql.query" (list $values.sql.query) }}{{ end -}}
{{- $_ := set $wanted "priorityClassName" (list ($values.priorityClassName | default "")) -}}
{{- $_ = set $wanted "podLabels" (keys $values.podLabels) -}}
{{- $_ = set $wanted "volumes" list -}}
{{- range $values.volumes }}{{ $_ = set $wanted "volumes" (append $wanted.volumes .name) }}{{ end -}}
{{- $changed := list -}}
{{- range $name, $items := $wanted -}}
{{- range $items -}}
{{- $text := include "run.text" . | replace "$" "" -}}
{{- if and $text (not (regexMatch "\\{(period|run)" $text)) (not (contains (toJson $text) $spec)) }}{{ $changed = append $changed $name }}{{ end -}}
{{- end -}}
{{- end -}}
{{- range $name, $value := $values.env -}}
{{- $entry := dict "name" $name "value" (include "run.text" $value) -}}
{{- if and $entry.value (not (contains (toJson $entry | replace "$" "") $spec)) }}{{ $changed = append $changed "env" }}{{ end -}}
{{- end -}}
{{- $conf := dict -}}
{{- range $role := list "driver" "executor" -}}
{{- range list "cores" "memory" }}{{ $_ := set $conf (printf "spark.%s.%s" $role .) (get (get $values $role) .) }}{{ end -}}
{{- end -}}
{{- if not $values.dynamicAllocation.enabled }}{{ $_ := set $conf "spark.executor.instances" $values.executor.instances }}{{ end -}}
{{- range $key, $value := merge (include "run.pluginStrategy" .root | fromJson) $values.conf }}{{ $_ := set $conf $key $value }}{{ end -}}
{{- range $key, $value := $conf -}}
{{- $text := include "run.text" $value -}}
{{- $asField := printf "%s:%s" (toJson $key) (toJson $text) | replace "$" "" -}}
{{- $asArgument := print $key "=" $text | toJson | replace "$" "" -}}
{{- if not (or (contains $asField $spec) (contains $asArgument $spec)) }}{{ $changed = append $changed $key }}{{ end -}}
{{- end -}}
{{- uniq $changed | toJson -}}
{{- end -}}

{{/* Gives run the spec of stored, or fails if the user has changed it. Takes root, run and stored. */}}
{{- define "run.keepStored" -}}
{{- $rendered := get .run.metadata.annotations "evenkeel.dev/spec-hash" -}}
{{- $hash := dig "metadata" "annotations" "evenkeel.dev/spec-hash" $rendered .stored -}}
{{- if ne $hash $rendered -}}
{{- $compare := ternary "run.changedValues" "run.valuesMissingFromSpec" (hasKey .stored.metadata.annotations "evenkeel.dev/values") -}}
{{- with include $compare . | fromJsonArray -}}
{{- fail (printf "The run %s exists with other settings (%s), and a run never changes. To run the period again with these, raise revision." $.run.metadata.name (join ", " .)) -}}
{{- end -}}
{{- $spec := .stored.spec -}}
{{- if eq .run.kind "Job" -}}
{{- /* The API server made these. If Helm owned them, helm rollback would try to remove them. */ -}}
{{- $spec = omit $spec "selector" "manualSelector" -}}
{{- $_ := set $spec.template.metadata "labels" (omit $spec.template.metadata.labels "controller-uid" "job-name" "batch.kubernetes.io/controller-uid" "batch.kubernetes.io/job-name") -}}
{{- end -}}
{{- $_ := set .run "spec" $spec -}}
{{- $_ = set .run.metadata.annotations "evenkeel.dev/spec-hash" $hash -}}
{{- end -}}
{{- end -}}
