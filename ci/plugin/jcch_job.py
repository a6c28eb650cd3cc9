"""Runs the queries of JCC-H. The first run turns the generator's tables into Parquet, beside them.

jcch_job.py RESULTS FOLDER TURNS SEAT
"""

import hashlib
import json
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from pyspark.sql import SparkSession

TABLES = {
    "region": "r: regionkey name comment",
    "nation": "n: nationkey name regionkey comment",
    "supplier": "s: suppkey name address nationkey phone acctbal comment",
    "customer": "c: custkey name address nationkey phone acctbal mktsegment comment",
    "part": "p: partkey name mfgr brand type size container retailprice comment",
    "partsupp": "ps: partkey suppkey availqty supplycost comment",
    "orders": "o: orderkey custkey orderstatus totalprice orderdate orderpriority clerk"
    " shippriority comment",
    "lineitem": "l: orderkey partkey suppkey linenumber quantity extendedprice discount tax"
    " returnflag linestatus shipdate commitdate receiptdate shipinstruct shipmode comment",
}
TYPES = {
    ".*key": "bigint",
    ".*date": "date",
    "size|availqty|linenumber|shippriority": "int",
    "acctbal|.*price|supplycost|quantity|discount|tax": "decimal(15, 2)",
    ".*": "string",
}

spark = SparkSession.builder.appName("jcch").getOrCreate()
folder, turns, seat = Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4])


def load(name):
    prefix, columns = TABLES[name].split(": ")
    schema = ", ".join(
        f"{prefix}_{column} {next(kind for pattern, kind in TYPES.items() if re.fullmatch(pattern, column))}"
        for column in columns.split()
    )
    parquet = folder / f"{name}.parquet"
    if not (parquet / "_SUCCESS").exists():
        text = spark.read.csv(str(folder / f"{name}.tbl"), schema, sep="|")
        text.write.parquet(str(parquet), mode="overwrite")
    spark.read.parquet(str(parquet)).createOrReplaceTempView(name)


def statements(number):
    """In Spark's dialect, and without the line that limits the rows."""
    sql = re.sub(r"--.*", "", (folder / f"q{number}.sql").read_text())
    sql = sql.replace("day (3)", "day").replace("create view", "create temp view")
    return [one for one in sql.split(";") if re.match(r"\s*(select|create|drop)", one)]


def measure(number):
    start = time.time()
    rows = [row for sql in statements(number) for row in spark.sql(sql).collect()]
    end = time.time()
    digest = hashlib.sha256(repr(sorted(map(repr, rows))).encode()).hexdigest()
    return {"rows": [len(rows), digest], "start": start, "end": end}


@contextmanager
def turn(number):
    """Two sessions share the machine, and the one that goes first alternates."""
    own = 2 * number + (seat + number) % 2
    deadline = time.time() + 3600
    while own > 0 and not (turns / str(own - 1)).exists():
        if time.time() > deadline:
            raise TimeoutError("The other session has stopped.")
        time.sleep(0.05)
    try:
        yield
    finally:
        (turns / str(own)).touch()


with turn(0):
    for table in TABLES:
        load(table)
    # The first query would pay for the JVM's start.
    measure(12)
results = {}
for number in range(1, 23):
    with turn(number):
        results[f"q{number}"] = measure(number)
with open(sys.argv[1], "w") as out:
    json.dump(results, out)
