"""Somebody's own PySpark jobs, each of which goes wrong in one way. The argument names the job."""

import sys
import time
from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession
from work import work

spark = SparkSession.builder.appName(sys.argv[1]).getOrCreate()


def text(size):
    """An expression for text of this many bytes, which the planner takes for a few."""
    return f"repeat(cast(id % 10 as string), {size})"


def executor_heap():
    spark.range(0, 2, 1, 2).selectExpr(f"length({text(600_000_000)})").collect()


def driver_heap():
    spark.range(0, 50_000, 1, 8).selectExpr(text(10_000)).collect()


def hot_key():
    rows = spark.range(0, 200_000, 1, 4).selectExpr(
        "if(id % 10 < 9, 7, id % 5000) AS device", f"{text(550)} AS payload"
    )
    lists = rows.groupBy("device").agg({"payload": "collect_list"}).toDF("device", "payloads")
    lists.selectExpr("max(hash(payloads))").collect()


def large_result():
    spark.range(0, 600_000, 1, 16).selectExpr("sha2(cast(id as string), 256)").collect()


def large_broadcast():
    small = spark.range(0, 60_000, 1, 4).selectExpr("id", f"{text(10_000)} AS payload")
    spark.range(5_000_000).join(small, "id").selectExpr("max(length(payload) + id)").collect()


def lost_result():
    small = spark.range(0, 2_500_000, 1, 8).selectExpr(
        "id", "substr(concat(sha2(string(id), 512), sha2(string(-id), 512)), 1, 200) AS payload"
    )
    spark.range(9_000_000).join(small, "id", "left").selectExpr("max(payload)").collect()


def python_memory():
    spark.sparkContext.parallelize([1], 1).map(lambda _: len(bytearray(700 << 20))).collect()


def lost_executors():
    spark.udf.register("attempt", lambda _: TaskContext.get().attemptNumber(), "int")
    leave = "if(attempt(id) < 2, reflect('java.lang.System', 'exit', 1), '')"
    spark.range(0, 1, 1, 1).selectExpr(leave).collect()


def skewed_join():
    orders = spark.range(0, 200_000, 1, 16).selectExpr(
        "id", "if(id % 10 < 9, 7, id % 5000) AS shop"
    )
    work(orders.join(spark.range(5000).toDF("shop"), "shop"))


def shuffled_for_broadcast():
    skewed_join()


def exploding_join():
    left = spark.range(0, 40_000, 1, 16).selectExpr("id", "if(id % 80 = 0, -1, id) AS shop")
    right = spark.range(0, 40_000, 1, 4).selectExpr(
        "id AS other", "if(id % 80 = 0, -1, id) AS shop"
    )
    work(left.join(right, "shop").selectExpr("id * 100000 + other AS id"))


def slow_node():
    def wait(number):
        time.sleep(15 if number == 11 and TaskContext.get().attemptNumber() == 0 else 0.2)

    spark.sparkContext.parallelize(range(12), 12).foreach(wait)


def python_error():
    spark.udf.register("price", lambda order: {}[f"order {order}"], "int")
    spark.range(0, 1, 1, 1).selectExpr("price(id)").collect()


def damaged_file():
    file = Path("orders.parquet").resolve()
    file.write_text("This is no Parquet file.")
    spark.read.schema("id long").parquet(str(file)).collect()


def terminated():
    started = Path("started").resolve()

    def wait(_):
        started.touch()
        time.sleep(120)

    spark.sparkContext.parallelize([1], 1).foreach(wait)


def terminated_in_sql():
    started = Path("started").resolve()
    touch = f"reflect('org.apache.spark.util.Utils', 'createDirectory', '{started}', 'task')"
    wait = "reflect('java.lang.Thread', 'sleep', 120000 + id)"
    spark.range(0, 100, 1, 2).repartition(2, "id").selectExpr(touch, wait).write.parquet("prices")


globals()[sys.argv[1]]()
spark.stop()
