{{- $args := list "monitor" "--listen=0.0.0.0:9464" (printf "--max-running=%d" (int .Values.monitor.maxRunning)) }}
{{- /* With --reuse-values, a release of chart 0.1.0 has no retention and keeps its image, which knows none. */}}
{{- if ne (toString .Values.image.tag) "0.1.0" }}
{{- $args = append $args "--pushgateway=http://evenkeel-pushgateway:9091" }}
{{- with .Values.retention }}
{{- $args = concat $args (list (print "--keep-runs=" .runs) (print "--keep-history=" .history) (printf "--keep-metrics=%d" (int .metricPeriods)) (print "--delete-from-earlier-releases=" .earlierReleases)) }}
{{- end }}
{{- end }}
{{ include "evenkeel.server" (dict
  "root" . "name" "monitor" "port" 9464 "ready" "/metrics" "account" "evenkeel-monitor"
  "settings" (dict "image" (printf "%s:%v" .Values.image.repository .Values.image.tag) "resources" .Values.monitor.resources)
  "env" (list (dict "name" "EVENKEEL_JAVA_OPTS" "value" "-XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError"))
  "args" $args) }}
