{{- if (.Values.watch).enabled }}
{{- $namespace := .Release.Namespace }}
{{- /* The API server calls webhooks in the order of their names, and this one should see a pod last. */}}
{{- $name := print "watch-by-evenkeel-" $namespace }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name }}
webhooks:
  - name: watch.evenkeel.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    # Spark waits ten seconds for its pod to be created.
    timeoutSeconds: 3
    # The monitor adds the caBundle.
    clientConfig:
      service: {name: evenkeel-webhook, namespace: {{ quote $namespace }}, path: /drivers, port: 443}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote $namespace }}
    objectSelector:
      matchExpressions:
        - {key: spark-role, operator: In, values: [driver]}
        - {key: evenkeel.dev/run, operator: DoesNotExist}
        - {key: evenkeel.dev/watch, operator: NotIn, values: ["false"]}
---
apiVersion: v1
kind: Service
metadata:
  name: evenkeel-webhook
  namespace: {{ quote $namespace }}
spec:
  selector: {app.kubernetes.io/name: evenkeel-monitor, app.kubernetes.io/part-of: evenkeel}
  ports:
    # Firewalls let the control plane reach this port on the nodes, since it is the kubelet's too.
    - {name: https, port: 443, targetPort: 10250}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
rules:
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [{{ $name }}], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: evenkeel-monitor, namespace: {{ quote $namespace }}}
---
# A pod gets short-lived tokens only for its own account, and a watched driver's is not ours to change.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: evenkeel-sidecar
  namespace: {{ quote $namespace }}
  annotations:
    kubernetes.io/service-account.name: evenkeel-sidecar
{{- if .Values.admissionPolicy.enabled }}
---
# The right to update the webhook would otherwise let the monitor point it at the whole cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [admissionregistration.k8s.io], apiVersions: ["*"], resources: [mutatingwebhookconfigurations], resourceNames: [{{ $name }}], operations: [UPDATE]}
  matchConditions:
    - name: monitor
      expression: request.userInfo.username == 'system:serviceaccount:{{ $namespace }}:evenkeel-monitor'
  variables:
    - {name: now, expression: "dyn(object).webhooks[0]"}
    - {name: before, expression: "dyn(oldObject).webhooks[0]"}
  validations:
    - expression: >-
        size(dyn(object).webhooks) == 1 && size(variables.now) == size(variables.before) &&
        variables.before.all(field, field == 'clientConfig' || variables.now[field] == variables.before[field]) &&
        variables.now.clientConfig.service == variables.before.clientConfig.service
      message: The monitor may change only the webhook's caBundle.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
{{- end }}
