"""Counts clicks by account status. One user makes most of them, and each joined row is costly."""

import sys

from pyspark.sql import SparkSession

period, output = sys.argv[1:]
spark = SparkSession.builder.appName(f"clicks {period}").getOrCreate()

# Every input partition has the same mix, so only the shuffle by user is uneven.
clicks = spark.range(0, 200_000, 1, 4).selectExpr("id", "if(id % 10 < 9, 7, id) AS user_id")
users = spark.range(0, 200_000, 1, 4).selectExpr("id AS user_id", "id % 3 AS status")
(
    clicks.join(users, "user_id")
    .selectExpr("status", "crc32(sha2(repeat(concat(id, ':', status), 1200), 512)) AS cost")
    .groupBy("status")
    .agg({"*": "count", "cost": "sum"})
    .write.mode("overwrite")
    .parquet(output)
)
spark.stop()
