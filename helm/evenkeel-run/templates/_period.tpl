{{/* Periods. The class Period repeats these rules, and ChartRulesTest holds both to one table. */}}

{{- define "run.period" -}}
{{- .Values.period | default "{period}" -}}
{{- end -}}

{{/* The day that is some days after another. Takes both in a list. Noon keeps clock changes out of it. */}}
{{- define "run.daysAfter" -}}
{{- toDate "2006-01-02 15" (print (first .) " 12") | dateModify (printf "%dh" (mul 24 (last .))) | date "2006-01-02" -}}
{{- end -}}

{{/* The start and the end of one month, week, day or hour, as JSON. */}}
{{- define "run.singleBounds" -}}
{{- $start := ternary (print . "-01") (trunc 10 .) (eq (len .) 7) -}}
{{- $exists := true -}}
{{- $days := 1 -}}
{{- if contains "W" . -}}
{{- /* Week 1 holds 4 January, and a week belongs to the year of its Thursday. */ -}}
{{- $fourth := print (trunc 4 .) "-01-04" -}}
{{- $weekday := get (dict "Mon" 0 "Tue" 1 "Wed" 2 "Thu" 3 "Fri" 4 "Sat" 5 "Sun" 6) (toDate "2006-01-02 15" (print $fourth " 12") | date "Mon") -}}
{{- $start = include "run.daysAfter" (list $fourth (sub (mul 7 (sub (atoi (trunc -2 .)) 1)) $weekday)) -}}
{{- $exists = hasPrefix (trunc 4 .) (include "run.daysAfter" (list $start 3)) -}}
{{- $days = 7 -}}
{{- end -}}
{{- if not (and $exists (eq $start (include "run.daysAfter" (list $start 0)))) -}}
{{- fail (printf "period: %s is not in the calendar." .) -}}
{{- end -}}
{{- $end := include "run.daysAfter" (list $start $days) -}}
{{- if contains "T" . -}}
{{- $next := add1 (atoi (trunc -2 .)) -}}
{{- $end = printf "%sT%02d:00:00" (ternary $end $start (eq $next 24)) (mod $next 24) -}}
{{- $start = print . ":00:00" -}}
{{- else if eq (len .) 7 -}}
{{- $end = print (include "run.daysAfter" (list $start 32) | trunc 7) "-01" -}}
{{- end -}}
{{- dict "start" $start "end" $end | toJson -}}
{{- end -}}

{{/* The period's start and the first moment after it, as JSON. */}}
{{- define "run.bounds" -}}
{{- if and (ne .Values.job "custom") (ternary (contains "T" .Values.period) (eq .Values.schedule.every "hour") (not (empty .Values.period))) -}}
{{- fail (printf "job: %s works on whole days, so it cannot take an hour. Only a custom job can." .Values.job) -}}
{{- end -}}
{{- if .Values.period -}}
{{- $ends := splitList ".." .Values.period -}}
{{- $start := (include "run.singleBounds" (first $ends) | fromJson).start -}}
{{- $end := (include "run.singleBounds" (last $ends) | fromJson).end -}}
{{- if le $end $start -}}
{{- fail (printf "period: %s ends before it starts." .Values.period) -}}
{{- end -}}
{{- dict "start" $start "end" $end | toJson -}}
{{- else -}}
{"start": "{period_start}", "end": "{period_end}"}
{{- end -}}
{{- end -}}
