"""Times whole processes side by side, and checks that their results are equal."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "app/cli/target/evenkeel"
EVENKEEL = BUILT / "bin/evenkeel"
DIR = Path(os.environ.get("BENCH_DIR", ROOT / "target/bench"))
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
HEAP = "-Xmx2g"
ENV = os.environ | {"EVENKEEL_JAVA_OPTS": HEAP, "EVENKEEL_LOG_DIR": str(DIR / "logs")}

# What Comet's installation guide asks for.
COMET = {
    "spark.plugins": "org.apache.spark.CometPlugin",
    "spark.shuffle.manager": "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
    "spark.memory.offHeap.enabled": "true",
    "spark.memory.offHeap.size": "1g",
}


@dataclass
class Variant:
    """Commands that count as one, and where they write."""

    name: str
    commands: list
    output: Path | None = None
    seconds: list = field(default_factory=list)
    reports: list = field(default_factory=list)
    heap: str = HEAP

    @property
    def median(self):
        return statistics.median(self.seconds)

    def run(self):
        if self.output:
            shutil.rmtree(self.output, ignore_errors=True)
        report = DIR / "report.json"
        report.unlink(missing_ok=True)
        start = time.perf_counter()
        for command in self.commands:
            finish(launch(command, self.heap))
        self.seconds.append(time.perf_counter() - start)
        if report.exists():
            self.reports.append(json.loads(report.read_text()))


def launch(command, heap=HEAP):
    DIR.mkdir(parents=True, exist_ok=True)
    with open(DIR / "last.log", "w") as log:
        env = ENV | {"EVENKEEL_JAVA_OPTS": heap}
        return subprocess.Popen([str(word) for word in command], env=env, stdout=log, stderr=log)


def finish(process):
    """Waits for it, and returns its CPU seconds."""
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(process.args)} failed. See {DIR / 'last.log'}")
    return usage.ru_utime + usage.ru_stime


def output(name):
    return DIR / "out" / name.replace(" ", "-")


def evenkeel(name, *calls):
    out = output(name)
    tail = ["--output", out, "--report", DIR / "report.json"]
    return Variant(name, [[EVENKEEL, "run", *call, *tail] for call in calls], out)


def spark(name, *args, conf=None):
    """Straightforward Spark, on the same JVM, jars and heap."""
    java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
    classpath = f"{ROOT}/ci/bench/target/classes:{BUILT}/spark/*"
    command = [java, f"@{BUILT}/conf/spark.jvm", HEAP, "-cp", classpath]
    settings = {"spark.master": "local[*]", "spark.driver.host": "127.0.0.1"} | (conf or {})
    command += [f"-D{key}={value}" for key, value in settings.items()]
    out = output(name)
    return Variant(name, [[*command, "dev.evenkeel.bench.Straightforward", *args, out]], out)


def duck(query, partition):
    out = output("DuckDB")
    out.parent.mkdir(parents=True, exist_ok=True)
    copy = f"COPY ({query}) TO '{out}' (FORMAT parquet, PARTITION_BY {partition})"
    program = "import duckdb, sys; duckdb.sql(sys.argv[1])"
    return Variant("DuckDB", [[sys.executable, "-c", program, copy]], out)


def compare(title, *variants):
    """Runs them in turn, round after round, and prints each one's median against the first's."""
    for number in range(ROUNDS):
        for variant in variants if number % 2 == 0 else reversed(variants):
            variant.run()
    print(f"\n{title}")
    for variant in variants:
        times = " ".join(f"{seconds:.2f}" for seconds in variant.seconds)
        speed = variants[0].median / variant.median
        print(f"  {variant.name:24} {variant.median:7.2f} s  {speed:6.2f} times as fast  ({times})")
    sys.stdout.flush()


def require_equal(*variants):
    def rows(variant):
        table = f"read_parquet('{variant.output}/*=*/*.parquet', hive_partitioning = true)"
        columns = ", ".join(sorted(duckdb.sql(f"FROM {table}").columns))
        return f"(SELECT {columns} FROM {table})"

    def count(query):
        return duckdb.sql(f"SELECT count(*) FROM ({query})").fetchone()[0]

    expected = rows(variants[0])
    size = count(expected)
    for variant in variants[1:]:
        own = rows(variant)
        if not size or count(own) != size or count(f"{own} EXCEPT ALL {expected}"):
            sys.exit(f"The rows of {variant.name} differ from those of {variants[0].name}.")
    print(f"  all give the same {size:,} rows", flush=True)


def require_engine(variant, engine):
    for report in variant.reports:
        if report["engine"] != engine:
            sys.exit(f"{variant.name} did not run on {engine}: {report['engine_reason']}")


def analyze(report):
    command = [EVENKEEL, "analyze", report["event_log"], "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def goal(what, value, least=0, most=float("inf")):
    bound = f"at least {least:.3g}" if least else f"at most {most:.3g}"
    require(f"{value:.3g} {what} ({bound})", least <= value <= most)


def require(what, holds):
    print(f"  {'met ' if holds else 'MISS'} {what}", flush=True)
