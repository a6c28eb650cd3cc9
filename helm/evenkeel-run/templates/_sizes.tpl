{{/* Memory sizes. The class SizeSetting repeats these rules, and ChartRulesTest holds both to one table. */}}

{{/* A size such as 2g in MiB, rounded down. A bare number is MiB, as it is in Spark. */}}
{{- define "run.mebibytes" -}}
{{- $text := include "run.text" . | lower -}}
{{- $number := atoi (regexFind "[0-9]+" $text) -}}
{{- $unit := regexFind "[bkmgtp]" $text | default "m" -}}
{{- $mebibytes := mul $number (get (dict "g" 1024 "t" 1048576 "p" 1073741824) $unit | default 1) -}}
{{- $mebibytes = div $mebibytes (get (dict "b" 1048576 "k" 1024) $unit | default 1) -}}
{{- if lt $mebibytes 1 -}}
{{- fail (printf "The memory size %s is less than 1m. Write it like 512m or 4g." $text) -}}
{{- end -}}
{{- $mebibytes -}}
{{- end -}}

{{/* A heap's size. Other spellings, such as 2gb, would reach the JVM's -Xmx, which refuses them. */}}
{{- define "run.memory" -}}
{{- if regexMatch "^[1-9][0-9]*[mgt]$" (include "run.text" .) }}{{ . }}{{ else }}{{ include "run.mebibytes" . }}m{{ end -}}
{{- end -}}

{{/* A role's memory overhead in MiB, by Spark's own rule. Takes the root and the role. */}}
{{- define "run.overhead" -}}
{{- $role := get .root.Values .role -}}
{{- if $role.memoryOverhead -}}
{{- include "run.mebibytes" $role.memoryOverhead -}}
{{- else -}}
{{- max 384 (div (mul (include "run.mebibytes" $role.memory) (ternary 4 1 (empty (include "run.mainClass" .root)))) 10) -}}
{{- end -}}
{{- end -}}

{{/* The memory of a role's container in MiB. Takes the run's Spark settings as conf, and the role. */}}
{{- define "run.podMebibytes" -}}
{{- $total := 0 -}}
{{- range $key := list "memory" "memoryOverhead" "pyspark.memory" -}}
{{- $size := get $.conf (printf "spark.%s.%s" $.role $key) -}}
{{- if regexMatch "^[1-9]" $size }}{{ $total = add $total (include "run.mebibytes" $size) }}{{ end -}}
{{- end -}}
{{- $total -}}
{{- end -}}

{{/* The MiB that an executor adds to that if its job chooses Comet. NativeMemory has the same rule. */}}
{{- define "run.cometMebibytes" -}}
{{- $conf := include "run.conf" . | fromJson -}}
{{- $asked := get $conf "spark.comet.enabled" | default (toString (not (hasKey $conf "spark.memory.offHeap.enabled"))) -}}
{{- $heap := include "run.mebibytes" (get $conf "spark.executor.memory") -}}
{{- ternary (max 1024 (div $heap 2)) 0 (and (ne .Values.job "custom") (eq (lower $asked) "true")) -}}
{{- end -}}

{{/* An amount of CPU, such as 500m, in cores. */}}
{{- define "run.cores" -}}
{{- $text := include "run.text" . -}}
{{- divf (trimSuffix "m" $text) (ternary 1000 1 (hasSuffix "m" $text)) -}}
{{- end -}}

{{/* A container's resources as JSON. Takes a list: the user's, and the default CPU request, CPU limit and memory. */}}
{{- define "run.resources" -}}
{{- mergeOverwrite (dict "requests" (dict "cpu" (index . 1) "memory" (index . 3)) "limits" (dict "cpu" (index . 2) "memory" (index . 3))) (first . | default dict) | toJson -}}
{{- end -}}

{{/*
The sizes that the values set by hand, joined by commas. From them evenkeel rerun knows what
follows a new memory size, and under which key to print it.
*/}}
{{- define "run.setValues" -}}
{{- $names := list -}}
{{- range $role := list "driver" "executor" -}}
{{- range list "cpuRequest" "memoryOverhead" -}}
{{- if get (get $.Values $role) . }}{{ $names = append $names (print $role "." .) }}{{ end -}}
{{- end -}}
{{- range list "spark.%s.cores" "spark.%s.instances" "spark.%s.memory" "spark.%s.memoryOverhead" "spark.kubernetes.%s.request.cores" -}}
{{- if hasKey $.Values.conf (printf . $role) }}{{ $names = append $names (print "conf." (printf . $role)) }}{{ end -}}
{{- end -}}
{{- end -}}
{{- sortAlpha $names | join "," | default "none" -}}
{{- end -}}
