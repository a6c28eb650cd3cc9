apiVersion: v1
kind: Pod
metadata:
  name: s3
  labels: {app: s3}
spec:
  automountServiceAccountToken: false
  # weed would take the Service's S3_PORT for its own option.
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: s3
      image: evenkeel-s3:e2e
      args:
        - server
        - -s3
        - -dir=/tmp
        - -ip=127.0.0.1
        - -ip.bind=0.0.0.0
        - -master.telemetry=false
        - -master.volumeSizeLimitMB=256
        - -volume.max=100
        - -s3.port.iceberg=0
        - -s3.config=/etc/s3/identities.json
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      readinessProbe:
        httpGet: {path: /healthz, port: 8333}
        periodSeconds: 1
      volumeMounts: [{name: keys, mountPath: /etc/s3}]
  volumes: [{name: keys, secret: {secretName: s3}}]
---
apiVersion: v1
kind: Service
metadata: {name: s3}
spec:
  selector: {app: s3}
  ports: [{name: s3, port: 8333}]
