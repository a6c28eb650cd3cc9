"""What `analyze --all` needs for a large folder of logs."""

import json
import os
import shutil
import subprocess
import time

from timing import DIR, ENV, EVENKEEL, ROOT, goal, require

LOG = ROOT / "examples/logs/slow-join.zstd"


def measure(count):
    """Returns the seconds, and the most resident memory in MiB."""
    logs = DIR / "history"
    shutil.rmtree(logs, ignore_errors=True)
    logs.mkdir(parents=True)
    for number in range(count):
        shutil.copy(LOG, logs / f"app-{number}.zstd")
    start = time.perf_counter()
    run = subprocess.Popen(
        [EVENKEEL, "analyze", logs, "--all", "--json"],
        env=ENV | {"EVENKEEL_JAVA_OPTS": "-Xmx48m"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    report = json.load(run.stdout)
    kilobytes = os.wait4(run.pid, 0)[2].ru_maxrss
    require(f"all {count} logs are read", report["logs"] == count)
    return time.perf_counter() - start, kilobytes / 1024


def folder():
    """the memory of analyze --all on 200, 2,000 and 8,000 logs, in a heap of 48 MiB"""
    print("\nfolder")
    sizes = {count: measure(count) for count in (200, 2000, 8000)}
    for count, (seconds, megabytes) in sizes.items():
        print(f"  {count} logs: {seconds:.1f} s, {megabytes:.0f} MiB resident")
    goal("times the memory for four times the logs", sizes[8000][1] / sizes[2000][1], most=1.2)
