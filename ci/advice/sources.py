"""Jobs that are slow because of where their rows come from or go to. The argument names the job."""

import gzip
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from work import CHANGE, NAP, changed, work

spark = SparkSession.builder.appName(sys.argv[1]).getOrCreate()


def csv_files(suffix, write):
    folder = Path("orders").resolve()
    folder.mkdir()
    for number, rows in enumerate([400_000] + [200] * 40):
        text = "".join(f"{row},{hash(str(row)):x}{'x' * 100}\n" for row in range(rows))
        (folder / f"{number}{suffix}").write_bytes(write(text.encode()))
    return spark.read.schema("id long, note string").csv(str(folder))


def large_file():
    work(changed(df=csv_files(".csv", bytes)))


def gzip_file():
    work(changed(df=csv_files(".csv.gz", gzip.compress)))


def gzip_file_in_sql():
    csv_files(".csv.gz", gzip.compress).createOrReplaceTempView("orders")
    read = CHANGE.replace("...", "orders") or "SELECT * FROM orders"
    spark.sql(f"CREATE TABLE priced USING parquet AS SELECT {NAP} AS price FROM ({read})")


def jdbc_ranges():
    url = "jdbc:derby:memory:shop;create=true"
    # Old orders have a few ids far above the rest.
    orders = spark.range(0, 160_000, 1, 1).selectExpr("if(id % 100 = 0, id * 100, id) AS id")
    orders.write.jdbc(url, "orders")
    if CHANGE == "predicates":
        rows = spark.read.jdbc(url, "orders", predicates=[f'MOD("id", 7) = {n}' for n in range(7)])
    else:
        upper = 160_000 if CHANGE == "upperBound" else 16_000_000
        rows = spark.read.jdbc(url, "orders", "id", 0, upper, 8)
    work(rows)


def multiplying_broadcast():
    # The rows of the shop with many offers lie together, as in a table sorted by shop.
    orders = spark.range(0, 16_000, 1, 16).selectExpr("id", "if(id < 1000, -1, id) AS shop")
    offers = spark.range(16_000).selectExpr("id AS offer", "if(id < 200, -1, id) AS shop")
    joined = changed(df=orders).join(F.broadcast(offers), "shop")
    work(joined.selectExpr("id * 100000 + offer AS id"))


def rdd_join():
    """One key has a fortieth of each side's rows, so its partition is hardly larger than the others."""
    keys = spark.sparkContext.parallelize(range(20_000), 2)
    orders = shops = keys.map(lambda n: (0 if n % 40 == 0 else n, n))

    def price(pair):
        if sum(pair[1]) % 4000 == 0:
            time.sleep(0.004)

    if CHANGE:
        scope = {"large": orders, "small": shops}
        exec(CHANGE, scope)  # noqa: S102
        joined = scope["joined"]
    else:
        joined = orders.join(shops, 8)
    joined.map(price).count()


def events(rows):
    return spark.range(0, rows, 1, 16).selectExpr(
        "id",
        "if(id % 10 < 9, 'acme', concat('t', id % 7)) AS tenant",
        "sha2(string(id), 256) AS body",
    )


def coalesced_window():
    by_user = Window.partitionBy("user").orderBy("id")
    rows = spark.range(0, 150_000, 1, 4).selectExpr("id", "id % 1000 AS user")
    work(rows.select((F.col("id") + F.row_number().over(by_user)).alias("id")))


def window_before_coalesce():
    by_user = Window.partitionBy("user").orderBy("id")
    rows = spark.range(0, 150_000, 1, 4).selectExpr("id", "id % 1000 AS user")
    df = rows.select((F.col("id") + F.row_number().over(by_user)).alias("id")).selectExpr(NAP)
    (changed(df=df) if CHANGE else df.coalesce(1)).write.format("noop").mode("append").save()


def iceberg_write():
    events(1_500_000).writeTo("lake.shop.events").partitionedBy("tenant").create()


def merge(table, using):
    # Appends write without a shuffle, so only the MERGE is uneven.
    spark.sql(
        f"CREATE TABLE {table} (id long, tenant string, body string) USING {using}"
        " PARTITIONED BY (tenant)"
    )
    rows = events(1_500_000).writeTo(table)
    rows.option("distribution-mode", "none").option("fanout-enabled", "true").append()
    spark.range(0, 1_500_000, 50).createOrReplaceTempView("changes")
    spark.sql(
        f"MERGE INTO {table} t USING (SELECT id + id div 50 % 10 AS id FROM changes) s"
        " ON t.id = s.id WHEN MATCHED THEN UPDATE SET body = 'changed'"
        " WHEN NOT MATCHED THEN INSERT (id, tenant, body) VALUES (s.id, 'new', 'new')"
    )


def iceberg_merge():
    merge("lake.shop.events", "iceberg")


def delta_merge():
    merge("events", "delta")


globals()[sys.argv[1]]()
spark.stop()
