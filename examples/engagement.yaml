# A day of made-up events, joined the plain way so that the alert fires. Remove strategy for the fix.
#   helm install engagement-2024-01-15 helm/evenkeel-run --values examples/engagement.yaml
job: engagement
period: "2024-01-15"
strategy: none
input:
  prepare: generate
  rows: 20000000
  hotShare: 0.4
sla:
  duration: 60m
