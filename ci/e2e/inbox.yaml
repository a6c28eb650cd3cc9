# Stands for Slack: it prints each message that is posted to it.
apiVersion: v1
kind: Service
metadata: {name: inbox}
spec:
  selector: {app: inbox}
  ports: [{port: 8080}]
---
apiVersion: v1
kind: Pod
metadata: {name: inbox, labels: {app: inbox}}
spec:
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, runAsUser: 185, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: inbox
      image: evenkeel-pyspark:e2e
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 2}
      command:
        - python3
        - -uc
        - |
          from http.server import BaseHTTPRequestHandler, HTTPServer

          class Inbox(BaseHTTPRequestHandler):
              def do_POST(self):
                  print(self.rfile.read(int(self.headers["Content-Length"])).decode().strip())
                  self.send_response(200)
                  self.end_headers()
                  self.wfile.write(b"ok")

              def log_message(self, *_):
                  pass

          HTTPServer(("", 8080), Inbox).serve_forever()
