{{- if .Values.admissionPolicy.enabled }}
{{- $name := print "evenkeel-immutable-runs-" .Release.Namespace }}
# The Kubeflow operator would kill and rerun a run whose spec changes, even a finished one.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote .Release.Namespace }}
    objectSelector:
      matchExpressions:
        - {key: evenkeel.dev/run, operator: Exists}
    resourceRules:
      - {apiGroups: [batch], apiVersions: ["*"], resources: [jobs], operations: [UPDATE]}
      - {apiGroups: [sparkoperator.k8s.io, spark.apache.org], apiVersions: ["*"], resources: [sparkapplications], operations: [UPDATE]}
  variables:
    # Argo CD is told to leave a run's spec alone, so there a changed value shows only in the annotations.
    - name: changed
      expression: >-
        ['evenkeel.dev/chart', 'evenkeel.dev/values', 'evenkeel.dev/spec-hash'].filter(name,
        object.metadata.?annotations[?name].orValue('') != oldObject.metadata.?annotations[?name].orValue(''))
    # Kueue admits a run by ending its suspension, and until then it may steer a Job's pod to its nodes.
    - name: queued
      expression: >-
        object.spec.?suspend.orValue(false) != oldObject.spec.?suspend.orValue(false) ||
        (object.kind == 'Job' && object.spec.?suspend.orValue(false))
  validations:
    - expression: (object.spec == oldObject.spec || variables.queued) && variables.changed != ['evenkeel.dev/values', 'evenkeel.dev/spec-hash']
      messageExpression: >-
        'The run ' + object.metadata.name + ' exists, and a run never changes. ' +
        'To run the period again, raise revision, or use evenkeel rerun.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
