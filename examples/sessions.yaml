# Your own query, here on made-up clicks.
#   helm install sessions-2024-01-15 helm/evenkeel-run --values examples/sessions.yaml \
#     --set-file sql.query=examples/sessions.sql
job: sql
name: sessions
period: "2024-01-15"
input:
  prepare: generate
sql:
  tables:
    clicks: /data/input/sql/clicks
  historyDays: 1
