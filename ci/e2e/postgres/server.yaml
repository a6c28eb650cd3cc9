apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {app: postgres}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres
  labels: {app: postgres}
spec:
  securityContext: {runAsNonRoot: true, runAsUser: 185, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: postgres
      image: evenkeel-postgres:e2e
      imagePullPolicy: Never
      command: [bash, -ec]
      args:
        - |
          cd /usr/lib/postgresql/*/bin
          ./initdb --pgdata=/tmp/data --no-sync --pwfile=<(echo "$PASSWORD")
          echo 'host all all all scram-sha-256' >>/tmp/data/pg_hba.conf
          exec ./postgres -D /tmp/data -k /tmp -h '*'
      env:
        - {name: PGHOST, value: /tmp}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: postgres, key: password}}}
      readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 2}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
