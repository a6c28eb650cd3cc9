"""Times JCC-H with plain Spark and with auto, in turns. ci/plugin/jcch calls it."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from measured import AUTO, PLAIN, run

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "2"))
CORES = 32
# Spark plans as for a cluster, and shuffles all but the smallest tables.
SETTINGS = [f"spark.default.parallelism={CORES}", "spark.sql.autoBroadcastJoinThreshold=100k"]
VARIANTS = {"plain": PLAIN, "auto": AUTO}

runs = {name: [] for name in VARIANTS}
for _ in range(ROUNDS):
    # Both sessions stay up and take turns query by query, since a machine's speed drifts within minutes.
    with tempfile.TemporaryDirectory() as turns, ThreadPoolExecutor() as pool:
        started = {
            name: pool.submit(
                run, command, *SETTINGS, job=["jcch_job.py", sys.argv[1], turns, str(seat)]
            )
            for seat, (name, command) in enumerate(VARIANTS.items())
        }
        for name, job in started.items():
            queries, output = job.result()
            runs[name].append(queries)
            if "plugin could not" in output:
                raise SystemExit(output)


def mean(name, query, measure):
    return sum(measure(queries[query]) for queries in runs[name]) / ROUNDS


MEASURES = [lambda query: query.end - query.start, lambda query: query.simulated(CORES)]
print(
    f"| Query | Wall time | With auto, times that | {CORES} cores, simulated | With auto, times that |"
)
first = runs["plain"][0]
for group in [*([query] for query in first), list(first)]:
    if any(queries[one].rows != first[one].rows for queries in runs["auto"] for one in group):
        raise SystemExit(f"The results of {group} differ.")
    cells = []
    for measure in MEASURES:
        plain, auto = (sum(mean(name, one, measure) for one in group) for name in VARIANTS)
        cells += [f"{plain:.1f} s", f"{auto / plain:.2f}"]
    print(f"| {group[0] if len(group) == 1 else 'All'} |", " | ".join(cells), "|")
