"""Runs each job of jobs.py so that it goes wrong, and again with each fix that has settings."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
EVENKEEL = os.environ.get("EVENKEEL", HERE.parent.parent / "evenkeel")
SPARK = Path(os.environ["SPARK_HOME"]) / "bin"
ENVIRONMENT = os.environ | {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_SCALA_VERSION": "2.13",
    # These JVMs live too briefly to gain from the optimizing compiler.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
}
COMMON = {
    "spark.master": "local[4]",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "16",
    "spark.sql.adaptive.coalescePartitions.enabled": "false",
}
# One executor in a process of its own, on a worker with room for a larger one.
CLUSTER = {"spark.master": "local-cluster[1,1,4096]", "spark.executor.memory": "512m"}
SMALL_DRIVER = {"spark.master": "local[2]", "spark.driver.memory": "512m"}
NO_BROADCAST = {"spark.sql.autoBroadcastJoinThreshold": "-1"}
VERDICTS = ("data_skew", "straggler")


@dataclass
class Case:
    """What analyze must say of a job: a cause or verdict, some words, and a setting of each fix."""

    says: str
    words: str
    fixes: list = field(default_factory=list)
    conf: dict = field(default_factory=dict)
    two_hosts: bool = False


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
    "terminated": Case("killed", "while job 0 was running"),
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
    "large_file": Case("data_skew", "Scan csv", ["spark.sql.files.maxPartitionBytes"]),
    "slow_node": Case(
        "straggler",
        "The slowest task",
        ["spark.speculation"],
        {"spark.cores.max": "2", "spark.scheduler.minRegisteredResourcesRatio": "1"},
        two_hosts=True,
    ),
}


@contextmanager
def process(command, log, **options):
    with log.open("w") as out:
        child = subprocess.Popen(command, cwd=log.parent, stdout=out, stderr=out, **options)
    try:
        yield child
    finally:
        child.terminate()
        child.wait()


@contextmanager
def two_hosts(folder):
    """A standalone cluster on two loopback addresses: Spark copies a slow task only to another host."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"spark://127.0.0.1:{port}"
    daemons = [("127.0.0.1", "master.Master", ["--port", str(port)])] + [
        (
            host,
            "worker.Worker",
            ["--cores", "1", "--memory", "1g", "--work-dir", folder / host, url],
        )
        for host in ("127.0.0.2", "127.0.0.3")
    ]
    with ExitStack() as running:
        for host, name, arguments in daemons:
            command = [
                SPARK / "spark-class",
                f"org.apache.spark.deploy.{name}",
                "--host",
                host,
                "--webui-port",
                "0",
            ]
            own = {"SPARK_LOCAL_IP": host, "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
            running.enter_context(
                process(command + arguments, folder / f"{host}.log", env=ENVIRONMENT | own)
            )
        yield {"spark.master": url}


def run(job, conf, folder):
    """Returns the job's exit code and the analysis that submit wrote."""
    folder.mkdir()
    report = folder / "report.json"
    settings = (f"--conf={key}={value}" for key, value in (COMMON | conf).items())
    command = [EVENKEEL, "submit", "--report", report, "--", *settings, HERE / "jobs.py", job]
    with process(command, folder / "driver.log", env=ENVIRONMENT) as driver:
        deadline = time.monotonic() + 300
        while (
            driver.poll() is None
            and not (folder / "started").exists()
            and time.monotonic() < deadline
        ):
            time.sleep(0.2)
    return driver.returncode, json.loads(report.read_text())


def longest_task(report):
    return max((stage["max_task_ms"] for stage in report["stages"]), default=0)


def faults(job, case, folder, conf):
    """Yields whatever is wrong."""
    slow = case.says in VERDICTS
    code, first = run(job, conf, folder / "first")
    found = first["findings" if slow else "causes"]
    if not found or (code == 0) != slow or (first["state"] == "succeeded") != slow:
        yield f"the job exited with {code}, reads as {first['state']}, and analyze found {found}"
        return
    top = found[0]
    name = top["verdict" if slow else "cause"]
    words = f"{top['operator']}: {top['evidence']}" if slow else top["evidence"]
    print(f"  {first['state']}, {name}: {words}", flush=True)
    # ci/plugin/fixes proves the strategy auto.
    fixes = [fix["conf"] for fix in top["fixes"] if fix["conf"] and "strategy" not in fix]
    if name != case.says or case.words not in words:
        yield f"expected {case.says} with '{case.words}'"
    elif len(fixes) != len(case.fixes) or any(
        key not in fix for key, fix in zip(case.fixes, fixes)
    ):
        yield f"expected fixes with {case.fixes}, not {fixes}"
    else:
        for number, fix in enumerate(fixes):
            code, then = run(job, conf | fix, folder / f"fix-{number}")
            gain = (
                f", longest task {longest_task(first)} ms, then {longest_task(then)} ms"
                if slow
                else ""
            )
            print(f"  with {fix}: {then['state']}{gain}", flush=True)
            if (code, then["state"]) != (0, "succeeded") or (
                slow and 2 * longest_task(then) > longest_task(first)
            ):
                yield f"{fix} did not help"


def main(names):
    if unknown := set(names) - set(CASES):
        sys.exit(f"No case is named {', '.join(unknown)}. There are: {', '.join(CASES)}")
    failed = False
    for name in names or CASES:
        print(name, flush=True)
        case = CASES[name]
        folder = Path(tempfile.mkdtemp(prefix=f"evenkeel-{name}-"))
        with ExitStack() as cluster:
            conf = case.conf | (cluster.enter_context(two_hosts(folder)) if case.two_hosts else {})
            wrong = list(faults(name, case, folder, conf))
        if wrong:
            failed = True
            print(f"  FAILED: {'; '.join(wrong)}. The logs are in {folder}", flush=True)
        else:
            shutil.rmtree(folder)
    sys.exit(1 if failed else 0)


main(sys.argv[1:])
