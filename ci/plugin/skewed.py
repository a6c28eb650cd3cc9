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


def orders(hot="7", share=55, mappers=16):
    return spark.range(0, rows, 1, mappers).selectExpr(
        "id",
        f"if(id % 100 < {share}, {hot}, pmod(hash(id), {rows // 2})) AS customer_id",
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
    few = spark.range(0, rows // 300, 1, 16).selectExpr(
        "if(id % 100 < 55, 7, id) AS customer_id", "id"
    )
    return few.toDF(KEY, name).hint("merge")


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
    "two mappers": lambda: orders(mappers=2).join(customers(), KEY),
    "one mapper": lambda: orders(mappers=1).join(customers(), KEY),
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


# The first query would pay for the JVM's start.
checksum(SHAPES["even"]())
with open(sys.argv[1], "w") as out:
    json.dump({name: measure(name) for name in sys.argv[3:] or SHAPES}, out)
