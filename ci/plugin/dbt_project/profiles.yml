shop:
  target: local
  outputs:
    local:
      type: spark
      method: session
      host: localhost
      schema: shop
      # These make a small project behave as a large one does.
      server_side_parameters:
        spark.master: local[4]
        spark.ui.enabled: "false"
        spark.sql.shuffle.partitions: "16"
        spark.sql.autoBroadcastJoinThreshold: "-1"
        spark.sql.adaptive.coalescePartitions.enabled: "false"
