{{ include "evenkeel.server" (dict
  "root" . "name" "pushgateway" "port" 9091 "ready" "/-/ready" "settings" .Values.pushgateway
  "args" (list "--persistence.file=/state/metrics" "--persistence.interval=10s")) }}
