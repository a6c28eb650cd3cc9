{{- $read := list "get" "list" "watch" }}
{{- $kinds := dict "batch" "jobs" "sparkoperator.k8s.io" "sparkapplications" "spark.apache.org" "sparkapplications" }}
{{- /*
driver:   Spark manages its executors and their settings; the sidecar reads why pods ended, and stores the run's record.
monitor:  watches runs, starts, heals and deletes them, keeps each job's state and history, makes the hash's key,
          and reads the webhooks' addresses that it is granted.
schedule: reads runs, and creates them.
sidecar:  with watch.enabled, what a watched driver's sidecar does in place of the driver's own account.
          The monitor then also tries each changed pod in a dry run, and reports in events.
on-call:  has no account. Bind it to the people who use the evenkeel command.
*/}}
{{- $roles := dict
  "driver" (dict "pods" (concat $read (list "create" "patch" "delete" "deletecollection")) "pods/log" (list "get") "events" (list "list") "configmaps" (list "get" "list" "create" "update" "patch" "deletecollection"))
  "monitor" (dict "pods" (concat $read (list "patch" "delete")) "configmaps" (concat $read (list "create" "update" "delete")) "resourcequotas" (list "list") "runs" (concat $read (list "create" "delete")))
  "schedule" (dict "pods" (list "list") "configmaps" (list "list" "create") "runs" (list "list" "create"))
  "on-call" (dict "pods" (concat $read (list "delete")) "pods/log" (list "get") "configmaps" (list "get" "list" "create" "update" "delete") "runs" (concat $read (list "create" "delete")))
}}
{{- $accounts := list "driver" "executor" "monitor" "schedule" }}
{{- if (.Values.watch).enabled }}
{{- $accounts = append $accounts "sidecar" }}
{{- $_ := set $roles "sidecar" (dict "pods" $read "pods/log" (list "get") "events" (list "list") "configmaps" (list "get" "create" "update")) }}
{{- $_ = mergeOverwrite $roles.monitor (dict "pods" (append $roles.monitor.pods "create") "events" (list "create") "resourcequotas" (list "list" "watch") "limitranges" (list "list" "watch")) }}
{{- end }}
{{- range $name, $rights := $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: evenkeel-{{ $name }}
  namespace: {{ quote $.Release.Namespace }}
rules:
  {{- range $resource, $verbs := omit $rights "runs" }}
  - {apiGroups: [""], resources: [{{ $resource }}], verbs: {{ toJson $verbs }}}
  {{- end }}
  {{- if eq $name "monitor" }}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  {{- /* A rule with no names would allow all. */}}
  {{- with $.Values.monitor.secrets }}
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: {{ toJson . }}}
  {{- end }}
  {{- end }}
  {{- if $rights.runs }}
  {{- range $group, $resource := $kinds }}
  - {apiGroups: [{{ $group }}], resources: [{{ $resource }}], verbs: {{ toJson $rights.runs }}}
  {{- end }}
  {{- end }}
{{- end }}
{{- range $accounts }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: evenkeel-{{ . }}
  namespace: {{ quote $.Release.Namespace }}
  {{- if and $.Values.serviceAccountAnnotations (has . (list "driver" "executor")) }}
  annotations: {{ toJson $.Values.serviceAccountAnnotations }}
  {{- end }}
{{- if hasKey $roles . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: evenkeel-{{ . }}
  namespace: {{ quote $.Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: evenkeel-{{ . }}}
subjects:
  - {kind: ServiceAccount, name: evenkeel-{{ . }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- end }}
