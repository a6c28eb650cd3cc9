# A team's own pod template. It renames Spark's container, and has a sidecar that ends with an error.
apiVersion: v1
kind: Pod
spec:
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: data, persistentVolumeClaim: {claimName: evenkeel-data}}]
  initContainers:
    - name: proxy
      image: evenkeel-pyspark:e2e
      restartPolicy: Always
      command: [bash, -c, "trap 'exit 143' TERM; sleep infinity & wait"]
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  containers:
    - name: job
      env: [{name: SPARK_SUBMIT_OPTS, value: -Dspark.team.mark=kept}]
      volumeMounts: [{name: data, mountPath: /data}]
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
