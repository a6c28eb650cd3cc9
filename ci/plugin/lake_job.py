"""Somebody's own job on Iceberg or Delta. It makes each change to two tables, one for each strategy.

    lake_job.py RESULTS ROWS FORMAT write|read

With `read`, in a session without the plugin, it describes every version of those tables.
"""

import json
import sys
import time

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("lake").getOrCreate()
rows, delta = int(sys.argv[2]), sys.argv[3] == "delta"
USING = f"USING {sys.argv[3]} PARTITIONED BY (tenant)"
MODES = {
    "copy_on_write": "'delta.enableChangeDataFeed' = true" if delta else "'format-version' = 2",
    "merge_on_read": "'delta.enableChangeDataFeed' = true, 'delta.enableDeletionVectors' = true"
    if delta
    else ", ".join(
        ["'format-version' = 3"]
        + [f"'write.{change}.mode' = 'merge-on-read'" for change in ["merge", "update", "delete"]]
    ),
}
# The source has one row for the hot user, and users that the table lacks.
MERGE = """MERGE INTO {table} t USING ({source}) s ON t.user_id = s.user_id
    WHEN MATCHED AND t.cents < 50 THEN DELETE
    WHEN MATCHED THEN UPDATE SET t.credit = s.credit + 1
    WHEN NOT MATCHED THEN INSERT (id, user_id, cents, note, tenant, credit)
      VALUES (-s.user_id, s.user_id, 0, '', 'none', s.credit)"""
SOURCE = "SELECT * FROM users WHERE user_id % 5 > 0"


def overwrite(table):
    replacement = spark.table("wide").where("tenant = 'acme' AND cents > 0")
    if delta:
        writer = replacement.write.format("delta").mode("overwrite")
        folder = f"{spark.conf.get('spark.sql.warehouse.dir')}/{table}"
        writer.option("replaceWhere", "tenant = 'acme'").save(folder)
    else:
        replacement.writeTo(table).overwritePartitions()


def changes(mode):
    def sql(statement, **more):
        return lambda table: spark.sql(statement.format(table=table, **more))

    create = "CREATE TABLE {table} {using} TBLPROPERTIES ({mode}) AS SELECT * FROM wide"
    yield "create", sql(create, using=USING, mode=MODES[mode])
    yield "merge", sql(MERGE, source=SOURCE)
    yield "duplicate matches", sql(MERGE, source=f"{SOURCE} UNION ALL SELECT 7, 1")
    # Delta shuffles no rows for these two, so a small partition shows as much as all would.
    where = "WHERE tenant = 't1' AND" if delta else "WHERE"
    yield "update", sql("UPDATE {table} SET cents = cents + 1 {where} id % 10 < 7", where=where)
    yield "delete", sql("DELETE FROM {table} {where} cents % 10 < 6", where=where)
    if mode == "copy_on_write":
        yield "overwrite", overwrite
        yield "append", sql("INSERT INTO {table} SELECT * FROM wide")


def write():
    spark.range(0, rows, 1, 16).selectExpr(
        "id",
        f"bigint(if(id % 100 < 55, 7, pmod(hash(id), {rows // 2}))) AS user_id",
        "pmod(hash(id, 1), 9000) AS cents",
        # A scan task of Iceberg's reads at least 16 MB, so narrow rows would give it only one or two.
        f"{'string(id)' if delta else 'md5(string(id))'} AS note",
        "if(pmod(hash(id, 2), 10) < 6, 'acme', concat('t', pmod(hash(id, 3), 12))) AS tenant",
    ).createOrReplaceTempView("events")
    users = spark.range(0, rows * 2 // 3, 1, 8).where("id % 3 > 0")
    users.selectExpr("id AS user_id", "id % 900 AS credit").createOrReplaceTempView("users")
    spark.sql(
        "CREATE TEMP VIEW wide AS SELECT id, user_id, cents, note, tenant, credit"
        " FROM events LEFT JOIN users USING (user_id)"
    )
    results = {}
    for mode in MODES:
        for name, change in changes(mode):
            for strategy in ["none", "auto"]:
                spark.conf.set("spark.evenkeel.strategy", strategy)
                start, error = time.time(), ""
                try:
                    change(f"{mode}_{strategy}")
                except (PySparkException, Py4JJavaError) as failure:
                    error = str(failure)
                result = {"rows": [error], "start": start, "end": time.time()}
                results[f"{mode}, {name}, {strategy}"] = result
    return results


def checksum(result):
    return list(result.selectExpr("count(*)", "sum(hash(*))").first())


def delta_versions(table):
    table = f"delta.`{spark.conf.get('spark.sql.warehouse.dir')}/{table}`"
    for commit in spark.sql(f"DESCRIBE HISTORY {table}").orderBy("version").collect():
        feed = spark.sql(
            f"SELECT * FROM table_changes('{table}', {commit.version}, {commit.version})"
        )
        counts = commit.operationMetrics
        yield {
            "rows": checksum(spark.sql(f"SELECT * FROM {table} VERSION AS OF {commit.version}")),
            "changes": checksum(feed.drop("_commit_timestamp")),
            "metrics": {name: count for name, count in counts.items() if "Rows" in name},
            "files": int(
                counts.get("numFiles")
                or counts.get("numTargetFilesAdded")
                or counts.get("numAddedFiles")
                or 0
            ),
        }


def iceberg_versions(table):
    for commit in spark.table(f"default.{table}.snapshots").orderBy("committed_at").collect():
        counts = commit.summary
        yield {
            "rows": checksum(
                spark.sql(f"SELECT * FROM {table} VERSION AS OF {commit.snapshot_id}")
            ),
            "changes": iceberg_changes(table, commit),
            "metrics": {name: count for name, count in counts.items() if "rows" in name},
            "files": int(counts.get("added-data-files", 0)),
        }


def iceberg_changes(table, commit):
    """Iceberg has no change feed over delete files. Rows that a rewrite only copied cancel out."""
    if table.startswith("merge_on_read"):
        return []
    reader = spark.read.option("end-snapshot-id", commit.snapshot_id)
    if commit.parent_id:
        reader = reader.option("start-snapshot-id", commit.parent_id)
    sign = "if(_change_type = 'INSERT', 1, -1)"
    feed = reader.table(f"default.{table}.changes")
    return list(
        feed.selectExpr(f"sum({sign})", f"sum({sign} * bigint(hash(id, cents, credit)))").first()
    )


def read():
    versions = delta_versions if delta else iceberg_versions
    tables = [f"{mode}_{strategy}" for mode in MODES for strategy in ["none", "auto"]]
    return {table: {"rows": list(versions(table)), "start": 0, "end": 0} for table in tables}


with open(sys.argv[1], "w") as out:
    json.dump(write() if sys.argv[4] == "write" else read(), out)
