"""How each job is run, and what must be said of it."""

import os
from dataclasses import dataclass, field

# One executor in a process of its own, on a worker with room for a larger one.
CLUSTER = {"spark.master": "local-cluster[1,1,4096]", "spark.executor.memory": "512m"}
SMALL_DRIVER = {"spark.master": "local[2]", "spark.driver.memory": "512m"}
NO_BROADCAST = {"spark.sql.autoBroadcastJoinThreshold": "-1"}
COALESCING = {"spark.sql.adaptive.coalescePartitions.enabled": "true"}
ICEBERG = {
    "spark.driver.extraClassPath": os.environ["ICEBERG_JARS"],
    "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.lake.type": "hadoop",
    "spark.sql.catalog.lake.warehouse": "lake",
}
DELTA = {
    "spark.driver.extraClassPath": os.environ["DELTA_JARS"],
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "2",
}
# These tasks work and do not sleep, so more of them at once than there are cores would only be slower.
WRITING = {"spark.master": "local[2]", "spark.driver.memory": "2g"}


@dataclass
class Case:
    """What analyze must say of a job: a cause or verdict, some words, and a setting of each fix.

    Each of `changes` is a word in the text of a fix that has no setting. The job applies that fix's
    code, or if it has none, makes the change that the word names.
    """

    says: str
    words: str
    fixes: list = field(default_factory=list)
    conf: dict = field(default_factory=dict)
    two_hosts: bool = False
    changes: list = field(default_factory=list)
    file: str = "jobs.py"


def source(*arguments, **options):
    return Case(*arguments, **options, file="sources.py")


CASES = {
    "executor_heap": Case(
        "executor_out_of_memory",
        "heap",
        ["spark.executor.memory"],
        CLUSTER | {"spark.task.maxFailures": "1"},
    ),
    "driver_heap": Case("driver_out_of_memory", "heap", ["spark.driver.memory"], SMALL_DRIVER),
    "hot_key": Case(
        "executor_out_of_memory",
        "the aggregate on device",
        ["spark.executor.memory"],
        CLUSTER | {"spark.task.maxFailures": "1"},
    ),
    "large_result": Case(
        "result_too_large",
        "maxResultSize",
        ["spark.driver.maxResultSize"],
        {"spark.driver.maxResultSize": "8m"},
    ),
    "large_broadcast": Case(
        "broadcast_too_large",
        "broadcast",
        ["spark.sql.autoBroadcastJoinThreshold"],
        SMALL_DRIVER,
    ),
    "python_memory": Case(
        "container_killed",
        "MemoryError",
        ["spark.executor.pyspark.memory"],
        {"spark.master": "local[1]", "spark.executor.pyspark.memory": "512m"},
    ),
    "lost_executors": Case(
        "executors_lost",
        "lost executor",
        ["spark.task.maxFailures"],
        CLUSTER | {"spark.task.maxFailures": "2"},
    ),
    "python_error": Case("job_error", ": KeyError: 'order 0'"),
    "damaged_file": Case("bad_input", "orders.parquet"),
    "terminated": Case("killed", "from outside in stage 0, in foreach at jobs.py:"),
    "terminated_in_sql": Case(
        "killed", "from outside in stage 2, the write on id, in the write to"
    ),
    "lost_result": Case(
        "broadcast_too_large",
        "driver has no heap",
        ["spark.sql.autoBroadcastJoinThreshold"],
        {
            "spark.master": "local-cluster[1,2,4096]",
            "spark.executor.memory": "3g",
            "spark.driver.memory": "1g",
            "spark.sql.autoBroadcastJoinThreshold": "4g",
        },
    ),
    "skewed_join": Case(
        "data_skew",
        "SortMergeJoin",
        [
            "spark.sql.autoBroadcastJoinThreshold",
            "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
        ],
        NO_BROADCAST,
    ),
    "shuffled_for_broadcast": Case(
        "data_skew",
        "BroadcastHashJoin",
        ["spark.sql.adaptive.localShuffleReader.enabled"],
        NO_BROADCAST
        | {
            "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
            "spark.sql.adaptive.localShuffleReader.enabled": "false",
        },
    ),
    "exploding_join": Case(
        "data_skew", "From them it made", ["spark.sql.autoBroadcastJoinThreshold"], NO_BROADCAST
    ),
    "large_file": source("data_skew", "Scan csv", ["spark.sql.files.maxPartitionBytes"]),
    "gzip_file": source("data_skew", "Scan csv", changes=["Repartition right after"]),
    "gzip_file_in_sql": source("data_skew", "Scan csv", changes=["Repartition right after"]),
    "jdbc_ranges": source("data_skew", "JDBC", changes=["upperBound", "predicates"]),
    "multiplying_broadcast": source("data_skew", "From them it made", changes=["streamed side"]),
    "rdd_join": source("data_skew", "join: ", changes=["Salt it"]),
    "coalesced_window": source("serial", "Window", list(COALESCING), COALESCING),
    "window_before_coalesce": source("serial", "Window", changes=["the window on user"]),
    "iceberg_write": source(
        "data_skew", "tenant acme", ["spark.sql.iceberg.advisory-partition-size"], ICEBERG | WRITING
    ),
    "iceberg_merge": source(
        "data_skew", "tenant acme", ["spark.sql.iceberg.advisory-partition-size"], ICEBERG | WRITING
    ),
    "delta_merge": source(
        "data_skew",
        "tenant acme",
        ["spark.databricks.delta.merge.repartitionBeforeWrite.enabled"],
        DELTA | WRITING,
    ),
    "slow_node": Case(
        "straggler",
        "The slowest task",
        ["spark.speculation"],
        {"spark.cores.max": "2", "spark.scheduler.minRegisteredResourcesRatio": "1"},
        two_hosts=True,
    ),
}
