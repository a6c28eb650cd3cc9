# Values of helm/evenkeel-run that a production pod needs. PodValuesIT makes what they name.
podLabels: {team: ads}
priorityClassName: evenkeel-e2e
volumes: [{name: extras, configMap: {name: extras}}]
volumeMounts: [{name: extras, mountPath: /extras, readOnly: true}]
custom:
  pyFiles: [local:///extras/helper.py]
  jars: [local:///extras/extra.jar]
driver:
  cpuLimit: 2
  affinity: &linux
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]
executor:
  cpuLimit: 1500m
  affinity: *linux
