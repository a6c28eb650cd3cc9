"""Somebody's own PySpark job, with 55% of its rows on one key. It leaves Spark's settings alone.

    skewed.py RESULTS ROWS [SHAPE...]

It writes each query's seconds and a checksum of its rows to the file RESULTS.
"""

import json
import sys
import tempfile
import time

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as f

spark = SparkSession.builder.appName("skewed").getOrCreate()
KEY = "customer_id"
rows = int(sys.argv[2])
MAPPERS = max(16, rows // 500_000)


def orders(hot="7", share=55, mappers=MAPPERS):
    return spark.range(0, rows, 1, mappers).selectExpr(
        "id",
        f"bigint(if(id % 100 < {share}, {hot}, pmod(hash(id), {rows // 2}))) AS customer_id",
        "if(id % 100 < 55, 'US', concat('c', pmod(hash(id), 24))) AS country",
        "id * 37 % 10000 AS cents",
        "md5(string(id)) AS note",
    )


def customers():
    """Too many to broadcast. Some have no order, and some orders have no customer."""
    ids = spark.range(0, rows * 2 // 3, 1, 8).where("id % 3 > 0")
    return ids.selectExpr("id AS customer_id", "concat('name ', id) AS name", "id % 9000 AS credit")


def refunds():
    return orders().selectExpr("if(customer_id = 7, 7, customer_id + 1) AS customer_id")


def frequent(name):
    few = spark.range(0, rows // 200, 1, 16).selectExpr(
        "if(id % 100 < 55, 7, id) AS customer_id", "id"
    )
    return few.toDF(KEY, name).hint("merge")


def people():
    """One surname has 2% of the rows, and most of the pairs."""
    return spark.range(0, rows // 8, 1, 8).selectExpr(
        "id",
        f"if(id % 50 = 0, 'lee', concat('n', pmod(hash(id), {rows // 16}))) AS surname",
        "pmod(hash(id, 1), 30000) AS born",
    )


def linked(condition):
    other = people().toDF("other", "other_surname", "other_born")
    return people().join(other.hint("merge"), f.expr(f"surname = other_surname AND {condition}"))


def wide():
    return orders().join(customers(), KEY, "left")


def events():
    return orders().selectExpr(
        "id",
        KEY,
        "cents",
        "pmod(hash(id, 1), 5000) AS page",
        "timestamp_seconds(1700000000 + id * 7 + pmod(hash(id, 2), 3000)) AS at",
        "if(id DIV 200000 % 3 = 0 AND id % 9 = 0, id, null) AS campaign",
    )


def over(*functions, window="PARTITION BY customer_id ORDER BY at, id", of=events):
    calls = [call.replace("OVER w", f"OVER ({window})") for call in functions]
    return of().selectExpr(
        "*",
        *(f"{call.replace('OVER (w', f'OVER ({window}')} AS c{i}" for i, call in enumerate(calls)),
    )


def sessions():
    gaps = over("if(at - lag(at) OVER w < INTERVAL 30 SECONDS, 0, 1)")
    return gaps.selectExpr("id", "sum(c0) OVER (PARTITION BY customer_id ORDER BY at, id) AS n")


def latest(*key):
    pages = events().join(customers(), KEY, "left")
    newest = Window.partitionBy(*key).orderBy(f.desc("at"), "id")
    return pages.withColumn("n", f.row_number().over(newest)).where("n <= 2")


def spent(group):
    return group.groupby([KEY, "page"], as_index=False).agg(cents=("cents", "sum"))


def within_credit():
    return f.expr("c.customer_id = o.customer_id AND cents < credit")


SHAPES = {
    "even": lambda: orders(share=0).join(customers(), KEY),
    "inner join": lambda: orders().join(customers(), KEY),
    "inner join, hot on the right": lambda: customers().join(orders(), KEY),
    "inner join, hot on both sides": lambda: frequent("a").join(frequent("b"), KEY),
    "left join": lambda: orders().join(customers(), KEY, "left"),
    "left join, hot on the right": lambda: customers().join(orders(), KEY, "left"),
    "left join with a condition": lambda: (
        customers().alias("c").join(orders().alias("o"), within_credit(), "left").drop(KEY)
    ),
    "full join": lambda: orders().join(customers(), KEY, "full"),
    "semi join": lambda: orders().join(customers(), KEY, "semi"),
    "semi join, hot on the right": lambda: customers().join(orders(), KEY, "semi"),
    "anti join": lambda: orders("9").join(customers(), KEY, "anti"),
    "anti join, hot on both sides": lambda: orders().join(refunds(), KEY, "anti"),
    "null key": lambda: orders("null").join(customers(), KEY, "left"),
    "two columns": lambda: orders().join(
        customers().withColumn("country", f.expr("if(credit < 8000, 'US', 'c1')")), [KEY, "country"]
    ),
    "join and aggregate": lambda: (
        orders().join(customers(), KEY).groupBy(KEY).agg(f.sum(f.hash("note", "name")))
    ),
    "join to an aggregate": lambda: orders().join(
        orders().groupBy(KEY).agg(f.sum("cents").alias("total")), KEY
    ),
    "window": lambda: orders().withColumn("total", f.sum("cents").over(Window.partitionBy(KEY))),
    "write": lambda: orders().repartition("country"),
    "join and dropDuplicates": lambda: wide().dropDuplicates(["id"]),
    "join and numbering": lambda: over(
        "row_number() OVER w", window="PARTITION BY cents ORDER BY id", of=wide
    ),
    "join and list": lambda: wide().groupBy("cents").agg(f.array_sort(f.collect_list("name"))),
    "join and uuid": lambda: (
        wide().withColumn("u", f.expr("uuid()")).dropDuplicates(["u"]).drop("u")
    ),
    "join and latest by page": lambda: latest(KEY, "page"),
    "join and latest": lambda: latest(KEY),
    "join and window by page": lambda: over(
        "sum(cents) OVER w",
        window="PARTITION BY customer_id, page ORDER BY at, id",
        of=lambda: events().join(customers(), KEY, "left"),
    ),
    "join and pandas": lambda: (
        events()
        .join(customers().where(f"{KEY} < 600").hint("merge"), KEY)
        .withColumn("page", f.expr("if(customer_id = 7, page % 300, 0)"))
        .groupBy(KEY, "page")
        .applyInPandas(spent, "customer_id long, page long, cents long")
    ),
    "dropDuplicates by the key": lambda: (
        orders().repartition(KEY).dropDuplicates([KEY]).selectExpr(KEY, "length(note)")
    ),
    "top rows": lambda: over("row_number() OVER w").where("c0 <= 5000"),
    "pairs": lambda: linked("id < other AND abs(born - other_born) < 300"),
    "as of": lambda: (
        linked("other_born <= born").groupBy("id").agg(f.max("other_born").alias("last"))
    ),
    "row_number": lambda: over("row_number() OVER w"),
    "ranks": lambda: over(
        *(f"{rank} OVER w" for rank in ["rank()", "dense_rank()", "cume_dist()"]),
        window="PARTITION BY customer_id ORDER BY page DESC",
    ),
    "neighbours": lambda: over("lag(cents) OVER w", "lead(at, 5) OVER w"),
    "carried forward": lambda: over("last_value(campaign) IGNORE NULLS OVER w"),
    "running sum": lambda: over("sum(cents) OVER w"),
    "moving rows": lambda: over("avg(cents / 7) OVER (w ROWS BETWEEN 6 PRECEDING AND 2 FOLLOWING)"),
    "moving interval": lambda: over(
        "count(*) OVER (w RANGE BETWEEN INTERVAL 2 MINUTES PRECEDING AND CURRENT ROW)",
        window="PARTITION BY customer_id ORDER BY at",
    ),
    "sessions": sessions,
    "no partition": lambda: over("row_number() OVER w", window="ORDER BY at, id"),
    "two mappers": lambda: orders(mappers=2).join(customers(), KEY),
    # One task must deal these rows out, which pays only before work that costs far more.
    "one mapper": lambda: (
        orders(mappers=1)
        .where(f"id < {rows // 10}")
        .join(customers().where(f"{KEY} < {rows // 15}").hint("merge"), KEY)
        .selectExpr("sha2(repeat(concat(note, name), 200), 512)")
    ),
}


def checksum(result):
    columns = [f"`{column}`" for column in result.columns]
    return list(result.select(f.count("*"), f.sum(f.hash(*columns))).collect()[0])


def measure(name):
    start = time.time()
    if name != "write":
        sums = checksum(SHAPES[name]())
        return {"rows": sums, "start": start, "end": time.time()}
    with tempfile.TemporaryDirectory() as folder:
        SHAPES[name]().write.partitionBy("country").parquet(folder, mode="overwrite")
        end = time.time()
        return {"rows": checksum(spark.read.parquet(folder)), "start": start, "end": end}


if __name__ == "__main__":
    # The first query would pay for the JVM's start.
    checksum(SHAPES["even"]())
    with open(sys.argv[1], "w") as out:
        json.dump({name: measure(name) for name in sys.argv[3:] or SHAPES}, out)
