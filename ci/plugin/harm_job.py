"""Queries that a careless split would slow down or get wrong. Each takes turns with both strategies.

harm_job.py RESULTS ROUNDS
"""

import json
import sys
import tempfile
import time
from collections import Counter

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as f

spark = (
    SparkSession.builder.appName("harm")
    .config("spark.sql.autoBroadcastJoinThreshold", -1)
    .config("spark.sql.shuffle.partitions", 16)
    .getOrCreate()
)
BY_KEY = Window.partitionBy("k")


def rows(count):
    keys = "if(id % 10 < 8, 0, id % 2000) AS k"
    return spark.range(0, count, 1, 16).selectExpr("id", keys, "id % 100 AS v")


def checksum(result):
    return list(result.selectExpr("count(*)", "sum(hash(*))").first())


def totals(of):
    return of.repartition("k").withColumn("s", f.sum("v").over(BY_KEY))


def hot_rows_by_partition(result):
    counts = result.select("k", "s").rdd.mapPartitions(lambda part: [Counter(r.k for r in part)[0]])
    return [count for count in counts.collect() if count]


def wide_decimal():
    wide = rows(2_000_000).withColumn("x", f.expr("cast(2000000000000000 + v AS decimal(38, 18))"))
    return checksum(wide.withColumn("a", f.avg("x").over(BY_KEY)))


def stream_batch():
    found = []
    with tempfile.TemporaryDirectory() as folder:
        rows(600_000).write.parquet(folder, mode="overwrite")
        stream = spark.readStream.schema(rows(1).schema).parquet(folder).writeStream
        stream.foreachBatch(lambda batch, _: found.extend(hot_rows_by_partition(totals(batch))))
        stream.trigger(availableNow=True).start().awaitTermination()
    return found


def cached():
    spark.catalog.clearCache()
    kept = totals(rows(600_000)).cache()
    return [kept.count(), *hot_rows_by_partition(kept)]


def windows(columns, count):
    features = rows(count)
    for i in range(columns):
        features = features.withColumn(f"n{i}", f.sum(f.when(f.col("v") == i, 1)).over(BY_KEY))
    return checksum(features)


def exists():
    rows(4_000_000).createOrReplaceTempView("t")
    other = "SELECT 1 FROM t b WHERE b.k = a.k AND b.id <> a.id"
    return checksum(spark.sql(f"SELECT id FROM t a WHERE id % 3 = 1 AND EXISTS ({other})"))


CASES = {
    "an average of wide decimals": wide_decimal,
    "a stream's batch": stream_batch,
    "a cache": cached,
    "sixteen windows": lambda: windows(16, 500_000),
    "forty windows": lambda: windows(40, 50_000),
    "EXISTS": exists,
}

# The first query would pay for the JVM's start.
checksum(totals(rows(1_000_000)))
results = {}
for name, case in CASES.items():
    for number in range(int(sys.argv[2])):
        for strategy in ["none", "auto"][:: -1 if number % 2 else 1]:
            spark.conf.set("spark.evenkeel.strategy", strategy)
            start = time.time()
            results[f"{name}, {number}, {strategy}"] = {
                "rows": case(),
                "start": start,
                "end": time.time(),
            }
with open(sys.argv[1], "w") as out:
    json.dump(results, out)
