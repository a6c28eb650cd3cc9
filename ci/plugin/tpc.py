"""Runs TPC-H and TPC-DS on skewed tables, with and without the strategy auto. ci/plugin/tpc calls it.

tpc.py DATA QUERIES_JAR [QUERY...]
"""

import re
import sys
import zipfile
from collections import Counter
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

spark = (
    SparkSession.builder.appName("tpc")
    # At this size Spark would broadcast every table, and shuffle none.
    .config("spark.sql.autoBroadcastJoinThreshold", -1)
    .config("spark.sql.shuffle.partitions", 8)
    .config("spark.sql.ansi.enabled", False)
    # Nor would any task be long enough to pay for a split.
    .config("spark.evenkeel.testing.pieceRows", 4000)
    .getOrCreate()
)
spark.sparkContext.setLogLevel("WARN")
data = Path(sys.argv[1])

# In these columns, over half of the rows get one key.
HOT = {
    "l_suppkey": 7,
    "o_custkey": 7,
    "ss_customer_sk": 7,
    "ss_store_sk": 1,
    "cs_bill_customer_sk": 8,
    "cs_sold_date_sk": 2451545,
    "ws_bill_customer_sk": 10,
    "ws_sold_date_sk": 2451911,
    "ss_sold_date_sk": 2451880,
}
DEMOGRAPHICS = 20_000


def load(file):
    # Spark's queries know this column by an older name.
    table = spark.read.parquet(str(file)).withColumnRenamed(
        "c_last_review_date_sk", "c_last_review_date"
    )
    for column in table.columns:
        if column in HOT:
            hot = f.pmod(f.hash(*table.columns[:4], f.lit(column)), f.lit(100)) < 55
            table = table.withColumn(column, f.when(hot, HOT[column]).otherwise(f.col(column)))
        elif column.endswith("_cdemo_sk"):
            table = table.withColumn(column, f.col(column) % DEMOGRAPHICS)
    # These two are as large at every scale.
    if file.stem == "customer_demographics":
        table = table.where(f"cd_demo_sk < {DEMOGRAPHICS}")
    elif file.stem == "date_dim":
        table = table.where("d_year BETWEEN 1997 AND 2004")
    skewed = str(file.with_suffix(""))
    is_fact = any(column in HOT for column in table.columns)
    table.repartition(4 if is_fact else 1).write.parquet(skewed)
    spark.read.parquet(skewed).createOrReplaceTempView(file.stem)


def run(sql, strategy):
    spark.conf.set("spark.evenkeel.strategy", strategy)
    query = spark.sql(sql)
    rows = Counter(
        tuple(f"{value:.9g}" if isinstance(value, float) else value for value in row)
        for row in query.collect()
    )
    plan = query._jdf.queryExecution().executedPlan().toString()
    # Spark's own split needs 256 MB, and it numbers its stages from 0.
    return rows, bool(re.search(r"skew=true|ShuffleQueryStage 1\d\d\d", plan))


failed = False
with zipfile.ZipFile(sys.argv[2]) as jar:
    for suite in ["tpch", "tpcds"]:
        names = [name for name in jar.namelist() if re.fullmatch(f"{suite}/q.*sql", name)]
        names = sorted(name for name in names if name[:-4] in sys.argv[3:] or not sys.argv[3:])
        for file in sorted((data / suite).glob("*.parquet")) if names else []:
            load(file)
        rewritten = with_rows = 0
        for name in names:
            # The plugin leaves a limit alone where rows could tie, and all rows are the harder test.
            sql = re.sub(r"(?i)limit\s+\d+\s*$", "", jar.read(name).decode())
            rows, changed = run(sql, "auto")
            equal = not changed or rows == run(sql, "none")[0]
            rewritten += changed
            with_rows += changed and bool(rows)
            failed |= not equal
            outcome = "not rewritten" if not changed else "equal" if equal else "DIFFERENT"
            print(f"{name:16}{sum(rows.values()):7} rows, {outcome}", flush=True)
        print(f"{suite}: {rewritten} of {len(names)} rewritten, {with_rows} of them with rows")
        failed |= rewritten < len(names) / 4
sys.exit(failed)
