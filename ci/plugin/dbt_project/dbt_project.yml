name: shop
profile: shop
flags:
  send_anonymous_usage_stats: false
models:
  shop:
    +materialized: table
    +file_format: parquet
