{{/*
The values that a run is rendered from, as JSON. With --reuse-values, Helm leaves out the defaults that are
newer than the release's first chart, so those that are not empty stand here too.
*/}}
{{- define "run.values" -}}
{{- $newer := dict
  "hold" "auto" "dependsOn" list "rerunStale" true "keptFixes" true "podLabels" dict "volumes" list "volumeMounts" list
  "heal" (dict "enabled" false "attempts" 2 "skew" false)
  "notify" (dict "secret" "" "on" (list "success" "failure"))
  "historyServer" (dict "url" "")
  "plugin" (dict "enabled" true)
  "exporter" (dict "keepArchives" "90d" "keepHistory" "730d") -}}
{{- $values := mergeOverwrite $newer (toJson .Values | fromJson) -}}
{{- /* Helm's YAML reads a bare "on" as the key true. */ -}}
{{- if hasKey $values.notify "true" }}{{ $_ := set $values.notify "on" (get $values.notify "true") }}{{ end -}}
{{- toJson $values -}}
{{- end -}}

{{/* What the namespace asks of a run, as JSON. Without a cluster, as under Argo CD, it seems to ask nothing. */}}
{{- define "run.namespace" -}}
{{- $quotas := list -}}
{{- $ranges := list -}}
{{- if ne .Values.hold "never" -}}
{{- $quotas = (lookup "v1" "ResourceQuota" .Release.Namespace "").items | default list -}}
{{- $ranges = (lookup "v1" "LimitRange" .Release.Namespace "").items | default list -}}
{{- end -}}
{{- $cpu := false -}}
{{- range $quotas }}{{ $cpu = or $cpu (hasKey (.spec.hard | default dict) "limits.cpu") }}{{ end -}}
{{- range $ranges }}{{ range .spec.limits }}{{ $cpu = or $cpu (hasKey (.default | default dict) "cpu") }}{{ end }}{{ end -}}
{{- dict "hasQuota" (not (empty $quotas)) "limitsCpu" $cpu | toJson -}}
{{- end -}}

{{/* The context for the other templates. Its values are a copy, which may be changed. */}}
{{- define "run.prepareContext" -}}
{{- $_ := set . "Values" (include "run.values" . | fromJson) -}}
{{- $_ = set . "Namespace" (include "run.namespace" . | fromJson) -}}
{{- end -}}

{{/* The values that steer the monitor and leave the run's spec alone, as the class JobPolicy reads them. */}}
{{- define "run.policy" -}}
{{- $values := .Values -}}
{{- if has (include "run.jobName" .) $values.dependsOn -}}
{{- fail (printf "dependsOn has a cycle: %s waits for itself." (include "run.jobName" .)) -}}
{{- end -}}
{{- $conf := include "run.conf" . | fromJson -}}
{{- $driver := include "run.podMebibytes" (dict "conf" $conf "role" "driver") -}}
{{- $executor := add (include "run.podMebibytes" (dict "conf" $conf "role" "executor")) (include "run.cometMebibytes" .) -}}
{{- $most := mul 4 (max $driver $executor) -}}
{{- with $values.heal.maxMemory }}{{ $most = include "run.mebibytes" . | int64 }}{{ end -}}
{{- $on := get $values.notify "on" -}}
{{- /* KubePodNotReady passes over a Job's pod, but not over an operator's that waits in the queue. */ -}}
{{- $holdsBackfills := and (eq $values.hold "auto") $values.queue (ne $values.operator "none") -}}
{{- /* Without the cluster, as under Argo CD, a run that exists could not keep its form, and would run again. */ -}}
{{- $heldBackfill := and $holdsBackfills (eq $values.trigger "backfill") (not (empty (lookup "v1" "ConfigMap" .Release.Namespace "kube-root-ca.crt"))) -}}
{{- dict
  "heal" (dict "enabled" $values.heal.enabled "attempts" $values.heal.attempts "max_mebibytes" $most "skew" $values.heal.skew)
  "hold" (or (not (empty $values.dependsOn)) (eq $values.hold "always") (and (eq $values.hold "auto") $values.queue .Namespace.hasQuota) $heldBackfill)
  "holds_backfills" $holdsBackfills
  "depends_on" $values.dependsOn
  "leaves_stale" (not $values.rerunStale)
  "notices" (dict "secret" $values.notify.secret "on" (ternary (list $on) $on (kindIs "string" $on)))
  "time_zone" $values.sla.timeZone
  "history_server" $values.historyServer.url | toJson -}}
{{- end -}}
