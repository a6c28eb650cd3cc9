{{/* The run's kind and spec for each value of operator. */}}

{{- define "run.kubeflow" -}}
{{- $class := include "run.mainClass" . -}}
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
spec:
  type: {{ ternary "Python" "Java" (empty $class) }}
  mode: cluster
  sparkVersion: {{ include "run.sparkVersion" . | quote }}
  image: {{ include "run.image" . | quote }}
  mainApplicationFile: {{ include "run.file" . | quote }}
  {{- with $class }}
  mainClass: {{ quote . }}
  {{- end }}
  arguments: {{ include "run.args" . }}
  sparkConf: {{ include "run.conf" . }}
  restartPolicy:
    {{- if .Values.retries }}
    type: OnFailure
    onFailureRetries: {{ .Values.retries }}
    onFailureRetryInterval: 30
    onSubmissionFailureRetries: {{ .Values.retries }}
    onSubmissionFailureRetryInterval: 30
    {{- else }}
    type: Never
    {{- end }}
  {{- range $role := list "driver" "executor" }}
  {{ $role }}:
    serviceAccount: {{ get $.Values.serviceAccounts $role | quote }}
    template: {{ include "run.pod" (dict "root" $ "role" $role) }}
  {{- end }}
{{- end -}}

{{- define "run.apache" -}}
{{- $class := include "run.mainClass" . -}}
apiVersion: spark.apache.org/v1
kind: SparkApplication
spec:
  runtimeVersions:
    sparkVersion: {{ include "run.sparkVersion" . | quote }}
  mainClass: {{ $class | default "org.apache.spark.deploy.PythonRunner" | quote }}
  {{ ternary "pyFiles" "jars" (empty $class) }}: {{ include "run.file" . | quote }}
  driverArgs: {{ include "run.args" . }}
  {{- /* The operator would turn this on, and the other two leave it off. */}}
  sparkConf: {{ merge (include "run.conf" . | fromJson) (dict "spark.kubernetes.container.image" (include "run.image" .) "spark.io.encryption.enabled" "false") | toJson }}
  applicationTolerations:
    # Otherwise the driver's pod, and its log, would be deleted at the end.
    resourceRetainPolicy: Always
    applicationTimeoutConfig:
      # None: the queue, input.prepare and a new node count as starting. The alerts report a stuck start.
      driverStartTimeoutMillis: 0
      driverReadyTimeoutMillis: 0
      executorStartTimeoutMillis: 0
    restartConfig:
      restartPolicy: {{ ternary "OnFailure" "Never" (gt (int .Values.retries) 0) }}
      maxRestartAttempts: {{ .Values.retries }}
  {{- range $role := list "driver" "executor" }}
  {{ $role }}Spec:
    podTemplateSpec: {{ include "run.pod" (dict "root" $ "role" $role) }}
  {{- end }}
{{- end -}}

{{/*
The Job's pod is the driver, in client mode, and does by hand what an operator would add.
The executors' template reaches it as a file through one of its own annotations.
*/}}
{{- define "run.none" -}}
{{- $pod := include "run.pod" (dict "root" . "role" "driver") | fromJson -}}
{{- $driver := first $pod.spec.containers -}}
{{- $args := list "driver" "--master" "k8s://https://kubernetes.default.svc" "--name" (include "run.name" .) -}}
{{- range $key, $value := dict
  "spark.driver.host" "$(SPARK_DRIVER_BIND_ADDRESS)"
  "spark.kubernetes.driver.pod.name" "$(POD_NAME)"
  "spark.kubernetes.namespace" "$(POD_NAMESPACE)"
  "spark.kubernetes.container.image" (include "run.image" . | replace "$" "$$")
  "spark.kubernetes.executor.podTemplateFile" "/etc/evenkeel/executor.json"
  "spark.kubernetes.resource.type" (ternary "python" "java" (empty (include "run.mainClass" .))) -}}
{{- $args = concat $args (list "--conf" (print $key "=" $value)) -}}
{{- end -}}
{{- range $key, $value := include "run.conf" . | fromJson -}}
{{- $args = concat $args (list "--conf" (print $key "=" $value | replace "$" "$$")) -}}
{{- end -}}
{{- with include "run.mainClass" . }}{{ $args = concat $args (list "--class" (replace "$" "$$" .)) }}{{ end -}}
{{- $_ := set $driver "args" (concat $args (list (include "run.file" . | replace "$" "$$")) (include "run.args" . | fromJsonArray)) -}}
{{- range $name, $field := dict "SPARK_DRIVER_BIND_ADDRESS" "status.podIP" "POD_NAME" "metadata.name" "POD_NAMESPACE" "metadata.namespace" -}}
{{- $_ = set $driver "env" (append $driver.env (dict "name" $name "valueFrom" (dict "fieldRef" (dict "fieldPath" $field)))) -}}
{{- end -}}
{{- $conf := include "run.conf" . | fromJson -}}
{{- $memory := print (include "run.podMebibytes" (dict "conf" $conf "role" "driver")) "Mi" -}}
{{- $limits := dict "memory" $memory -}}
{{- with get $conf "spark.kubernetes.driver.limit.cores" }}{{ $_ = set $limits "cpu" . }}{{ end -}}
{{- $_ = set $driver "resources" (dict "requests" (dict "cpu" (get $conf "spark.kubernetes.driver.request.cores") "memory" $memory) "limits" $limits) -}}
{{- $_ = set $driver "volumeMounts" (append $driver.volumeMounts (dict "name" "executor-template" "mountPath" "/etc/evenkeel")) -}}
{{- $_ = set $pod.spec "volumes" (append $pod.spec.volumes (dict "name" "executor-template" "downwardAPI" (dict "items" (list (dict "path" "executor.json" "fieldRef" (dict "fieldPath" "metadata.annotations['evenkeel.dev/executor-template']")))))) -}}
{{- $executor := merge (include "run.pod" (dict "root" . "role" "executor") | fromJson) (dict "apiVersion" "v1" "kind" "Pod") -}}
{{- $_ = set $pod.metadata "annotations" (merge (dict "evenkeel.dev/executor-template" (toJson $executor)) ($pod.metadata.annotations | default dict)) -}}
apiVersion: batch/v1
kind: Job
spec:
  backoffLimit: {{ .Values.retries }}
  # Never two drivers at once, as there would be while a deleted one shuts down.
  podReplacementPolicy: Failed
  {{- if ne .Values.job "custom" }}
  podFailurePolicy:
    rules:
      # A wrong call, bad input and a failed check would only fail again.
      - action: FailJob
        onExitCodes: {containerName: spark-kubernetes-driver, operator: In, values: [2, 3, 4]}
  {{- end }}
  template: {{ toJson $pod }}
{{- end -}}

{{/* The whole object, as JSON. */}}
{{- define "run.object" -}}
{{- $run := include (print "run." .Values.operator) . | fromYaml -}}
{{- with $run.Error }}{{ fail . }}{{ end -}}
{{- $labels := merge (include "run.labels" . | fromYaml) (dict "evenkeel.dev/job" .Values.job "evenkeel.dev/revision" (toString (int .Values.revision))) (include "run.podLabels" . | fromJson) -}}
{{- $annotations := dict "evenkeel.dev/spec-hash" (toJson $run.spec | sha256sum | trunc 16) "evenkeel.dev/set-values" (include "run.setValues" .) "evenkeel.dev/policy" (include "run.policy" .) -}}
{{- with .Values.sla.due }}{{ $annotations = merge $annotations (dict "evenkeel.dev/due" . "evenkeel.dev/time-zone" $.Values.sla.timeZone) }}{{ end -}}
{{- set $run "metadata" (dict "name" (include "run.name" .) "namespace" .Release.Namespace "labels" $labels "annotations" $annotations) | toJson -}}
{{- end -}}
