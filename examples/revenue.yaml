# The template of a daily job from S3 to an Iceberg table and a warehouse, due at 06:00.
#   helm install revenue helm/evenkeel-run --values examples/revenue.yaml
job: revenue
input:
  path: s3a://lake/raw/transactions
  waitFor: 2h
revenue:
  products: s3a://lake/raw/products
output:
  path: s3a://lake/curated/revenue
  format: iceberg
  catalog: jdbc:postgresql://catalog/lake?user=evenkeel
warehouse:
  url: jdbc:postgresql://warehouse/finance?user=evenkeel
  table: daily_revenue
secretEnv:
  EVENKEEL_CATALOG_PASSWORD: {name: databases, key: catalog}
  EVENKEEL_WAREHOUSE_PASSWORD: {name: databases, key: warehouse}
s3:
  region: us-east-1
exporter:
  archive: s3a://lake/runs
data:
  claim: ""
executor:
  instances: 20
  cores: 4
  memory: 8g
spot:
  enabled: true
sla:
  due: 6h
  timeZone: America/New_York
schedule:
  enabled: true
  every: day
  after: 1h
