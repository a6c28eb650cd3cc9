"""Compares the two strategies on the queries of harm_job.py. ci/plugin/harm calls it."""

import os
import statistics

from figures import row
from measured import AUTO, Query, run

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))

queries, output = run(AUTO, job=["harm_job.py", str(ROUNDS)])
if "plugin could not" in output:
    raise SystemExit(output)

print("| Query | Wall time | With auto, times that | Planning | With auto | Done |")
for case in dict.fromkeys(name.split(",")[0] for name in queries):
    turns = [
        [queries[f"{case}, {number}, {strategy}"] for number in range(ROUNDS)]
        for strategy in ["none", "auto"]
    ]
    if any(query.rows != turns[0][0].rows for all_ in turns for query in all_):
        raise SystemExit(f"The results of {case} differ.")
    plain, auto = (statistics.median(one.end - one.start for one in all_) for all_ in turns)
    planning = (f"{statistics.median(map(Query.planning, all_)):.2f} s" for all_ in turns)
    row(case, f"{plain:.1f} s", f"{auto / plain:.2f}", *planning, turns[1][0].done())
