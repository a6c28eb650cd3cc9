"""Runs each job of cases.py so that it goes wrong, and again with each of its fixes."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cases import CASES

HERE = Path(__file__).resolve().parent
EVENKEEL = os.environ.get("EVENKEEL", HERE.parent.parent / "evenkeel")
SPARK = Path(os.environ["SPARK_HOME"]) / "bin"
ENVIRONMENT = os.environ | {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_SCALA_VERSION": "2.13",
    "PYTHONDONTWRITEBYTECODE": "1",
    # These JVMs live too briefly to gain from the optimizing compiler.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m",
}
COMMON = {
    "spark.master": "local[4]",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "16",
    "spark.sql.adaptive.coalescePartitions.enabled": "false",
}
VERDICTS = ("data_skew", "straggler", "serial")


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


def run(job, conf, folder, change=""):
    """Returns the job's exit code and the analysis that submit wrote."""
    folder.mkdir()
    report = folder / "report.json"
    settings = (f"--conf={key}={value}" for key, value in (COMMON | conf).items())
    options = ["--report", report, "--skew-min-task", "2s", "--serial-min-task", "4s"]
    command = [EVENKEEL, "submit", *options, "--", *settings, HERE / CASES[job].file, job]
    with process(command, folder / "driver.log", env=ENVIRONMENT | {"CHANGE": change}) as driver:
        deadline = time.monotonic() + 300
        while (
            driver.poll() is None
            and not (folder / "started").exists()
            and time.monotonic() < deadline
        ):
            time.sleep(0.2)
    return driver.returncode, json.loads(report.read_text())


def longest_task(report):
    """Of the job's last query. Those before it only make its input."""
    last = max(report["stages"], key=lambda stage: stage["stage_id"])["query_id"]
    return max(stage["max_task_ms"] for stage in report["stages"] if stage["query_id"] == last)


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
        changes = [
            next((fix.get("code", word) for fix in top["fixes"] if word in fix["text"]), None)
            for word in case.changes
        ]
        if None in changes:
            yield f"expected fixes that say {case.changes}, not {top['fixes']}"
            return
        for number, (fix, change) in enumerate(
            [(f, "") for f in fixes] + [({}, c) for c in changes]
        ):
            code, then = run(job, conf | fix, folder / f"fix-{number}", change)
            before, after = (
                (longest_task(first), longest_task(then)) if slow and code == 0 else (0, 0)
            )
            gain = f", longest task {before} ms, then {after} ms" if slow else ""
            print(f"  with {fix or repr(change)}: {then['state']}{gain}", flush=True)
            if (code, then["state"]) != (0, "succeeded") or 2 * after > before:
                yield f"{fix or repr(change)} did not help"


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
