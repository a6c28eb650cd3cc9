"""Queries whose tasks meet a fault once, after the split's further stages have run. ci/plugin/faults calls it."""

import os
import signal
import sys
import time
from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession

work = sys.argv[1]
spark = (
    SparkSession.builder.config("spark.sql.autoBroadcastJoinThreshold", -1)
    .config("spark.sql.shuffle.partitions", 4)
    .config("spark.evenkeel.testing.pieceRows", 6000)
    .config(
        "spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m"
    )
    .config("spark.speculation", True)
    .config("spark.speculation.minTaskRuntime", "8s")
    .config("spark.speculation.efficiency.enabled", False)
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")


def executor():
    """The JVM that started this Python worker."""
    pid = os.getppid()
    while Path(f"/proc/{pid}/comm").read_text().strip() != "java":
        pid = int(Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[1])
    return pid


def lose_blocks():
    for block in Path(work).glob("blocks/**/shuffle_*.data"):
        block.unlink(missing_ok=True)


def strike(fault, mark, value):
    """Strikes in the first task that gets a hot row, and notes each later attempt of a task."""
    if mark and TaskContext.get().attemptNumber() > 0:
        Path(work, f"{mark}.again").touch()
    if not mark or value % 1000 > 0:
        return value
    try:
        Path(work, mark).touch(exist_ok=False)
    except FileExistsError:
        return value
    if fault == "killed executor":
        os.kill(executor(), signal.SIGKILL)
    elif fault == "lost blocks":
        lose_blocks()
    elif fault == "speculation":
        time.sleep(40)
    else:
        raise RuntimeError("a task fails once")
    return value


spark.udf.register("strike", strike, "long")
spark.sql(
    "CREATE TEMP VIEW orders AS SELECT id, if(id % 10 < 8, 7, id % 900) AS k,"
    " pmod(hash(id), 5000) AS at FROM range(0, 40000, 1, 4)"
)
QUERIES = {
    "outer join": "SELECT o.id, c.id AS x FROM orders o FULL JOIN range(1, 999, 2, 2) c ON k = c.id",
    "totals": "SELECT id, sum(at) OVER (PARTITION BY k) AS x FROM orders",
    "sessions": """SELECT id, sum(gap) OVER (PARTITION BY k ORDER BY at, id) AS x FROM (
        SELECT *, at - lag(at) OVER (PARTITION BY k ORDER BY at, id) AS gap FROM orders)""",
}


def run(strategy, sql, fault="", mark=""):
    spark.conf.set("spark.evenkeel.strategy", strategy)
    spark.sparkContext.setJobGroup(mark, mark)
    struck = f"strike('{fault}', '{mark}', if(x IS NULL, 1, nvl(id, 1)))"
    query = spark.sql(f"SELECT count(*), sum(hash(id, x, {struck})) FROM ({sql})")
    rows = query.collect()
    return rows, "Union" in query._jdf.queryExecution().executedPlan().toString()


def ran_again(mark):
    tracker = spark.sparkContext.statusTracker()
    jobs = map(tracker.getJobInfo, tracker.getJobIdsForGroup(mark))
    stages = [tracker.getStageInfo(stage) for job in jobs for stage in job.stageIds]
    return Path(work, f"{mark}.again").exists() or any(
        one.currentAttemptId for one in stages if one
    )


failed = False
for name, sql in QUERIES.items():
    expected, _ = run("none", sql)
    for fault in ["failed task", "lost blocks", "killed executor", "speculation"]:
        mark = f"{name} {fault}"
        rows, split = run("auto", sql, fault, mark)
        again = ran_again(mark)
        print(
            f"{name:12}{fault:18}equal {rows == expected}, split {split}, ran again {again}",
            flush=True,
        )
        failed |= not (rows == expected and split and again)
sys.exit(failed)
