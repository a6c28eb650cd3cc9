"""Times JCC-H with plain Spark and with auto, in turns. ci/plugin/jcch calls it."""

import os
import sys

from figures import ratio, row, seconds
from measured import AUTO, PLAIN, Query
from turns import in_turns

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "1"))
QUERIES = os.environ.get("JCCH_QUERIES", "").split() or [f"q{number}" for number in range(1, 23)]
CORES = 32
SETTINGS = ["spark.driver.memory=6g", f"spark.default.parallelism={CORES}"]
COMMANDS = {"plain": (PLAIN, SETTINGS), "auto": (AUTO, SETTINGS)}

runs = in_turns(COMMANDS, ["jcch_job.py", sys.argv[1]], QUERIES, range(ROUNDS))


def cells(queries):
    for measure in [Query.wall, lambda query: query.simulated(CORES)]:
        plain, auto = (
            [sum(measure(runs[name][query][n]) for query in queries) for n in range(ROUNDS)]
            for name in COMMANDS
        )
        yield from [seconds(plain), ratio(auto, plain)]


row(
    "Query",
    "Wall time",
    "auto / plain",
    f"{CORES} cores, simulated",
    "auto / plain",
    "Samples",
    "Done",
)
for query in QUERIES:
    run = runs["auto"][query][0]
    row(query, *cells([query]), str(sum(stage.sampling for stage in run.stages)), run.done())
row("All", *cells(QUERIES))

print("\nWhere the simulated time goes: the driver, and each stage's longest task and work")
for query in QUERIES:
    for name in COMMANDS:
        run = runs[name][query][0]
        row(query, name, f"{run.planning():.2f} s", run.stage_times())
