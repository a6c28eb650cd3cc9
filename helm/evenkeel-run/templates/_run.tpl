{{/* Names and other small facts about the run. A template keeps {period} and {run}. */}}

{{- define "run.jobName" -}}
{{- .Values.name | default .Values.job -}}
{{- end -}}

{{- define "run.name" -}}
{{- if .Values.period -}}
{{- $name := printf "%s-%s-r%d" (include "run.jobName" .) (replace ".." "-" .Values.period | lower) (int .Values.revision) -}}
{{- if gt (len $name) 35 -}}
{{- fail (printf "The run's name, %s, is longer than 35 characters. Choose a shorter name." $name) -}}
{{- end -}}
{{- $name -}}
{{- else -}}
{run}
{{- end -}}
{{- end -}}

{{/* The labels of the run and its pods. Nothing here may change with the chart's version. */}}
{{- define "run.labels" -}}
evenkeel.dev/name: {{ include "run.jobName" . | quote }}
evenkeel.dev/period: {{ include "run.period" . | quote }}
evenkeel.dev/run: {{ include "run.name" . | quote }}
evenkeel.dev/trigger: {{ .Values.trigger | quote }}
{{- end -}}

{{/* The user's labels, as a JSON object of strings. */}}
{{- define "run.podLabels" -}}
{{- $labels := dict -}}
{{- range $key, $value := .Values.podLabels }}{{ $_ := set $labels $key (include "run.text" $value) }}{{ end -}}
{{- toJson $labels -}}
{{- end -}}

{{- define "run.evenkeelImage" -}}
{{- printf "%s:%v" .Values.image.repository .Values.image.tag -}}
{{- end -}}

{{- define "run.image" -}}
{{- if eq .Values.job "custom" -}}
{{- required "custom.image is needed for job: custom." .Values.custom.image -}}
{{- else -}}
{{- include "run.evenkeelImage" . -}}
{{- end -}}
{{- end -}}

{{- define "run.file" -}}
{{- if eq .Values.job "custom" -}}
{{- required "custom.file is needed for job: custom." .Values.custom.file -}}
{{- else -}}
local:///opt/evenkeel/app/evenkeel-cli.jar
{{- end -}}
{{- end -}}

{{/* Empty for Python. */}}
{{- define "run.mainClass" -}}
{{- if ne .Values.job "custom" -}}
dev.evenkeel.cli.Main
{{- else if not (hasSuffix ".py" (include "run.file" .)) -}}
{{- required "custom.mainClass is needed for a jar." .Values.custom.mainClass -}}
{{- end -}}
{{- end -}}

{{- define "run.sparkVersion" -}}
{{- ternary .Values.custom.sparkVersion "4.1.4" (eq .Values.job "custom") -}}
{{- end -}}

{{/* A value as text. YAML's numbers arrive as floats, which would print as 1e+08. */}}
{{- define "run.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end -}}
{{- end -}}

{{/* A duration such as 1h30m in seconds. */}}
{{- define "run.seconds" -}}
{{- $total := 0 -}}
{{- range regexFindAll "[0-9]+[dhms]" . -1 -}}
{{- $total = add $total (mul (atoi (regexFind "[0-9]+" .)) (get (dict "d" 86400 "h" 3600 "m" 60 "s" 1) (regexFind "[dhms]" .))) -}}
{{- end -}}
{{- $total -}}
{{- end -}}
