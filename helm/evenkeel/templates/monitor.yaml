{{ include "evenkeel.server" (dict
  "root" . "name" "monitor" "port" 9464 "ready" "/metrics" "account" "evenkeel-monitor"
  "settings" (dict "image" (printf "%s:%v" .Values.image.repository .Values.image.tag) "resources" .Values.monitor.resources)
  "env" (list (dict "name" "EVENKEEL_JAVA_OPTS" "value" "-XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError"))
  "args" (list "monitor" "--listen=0.0.0.0:9464" (printf "--max-running=%d" (int .Values.monitor.maxRunning)))) }}
