"""Times each shape of skewed.py under auto, plain Spark and tuned Spark. ci/plugin/race calls it."""

import os
import statistics
import sys

from measured import AUTO, PLAIN, run

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "2"))
CORES = 32
TUNED = [
    "spark.sql.adaptive.forceOptimizeSkewedJoin=true",
    "spark.sql.adaptive.skewJoin.skewedPartitionFactor=2",
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=1m",
    "spark.sql.adaptive.advisoryPartitionSizeInBytes=4m",
]
VARIANTS = {"plain": [PLAIN], "tuned": [PLAIN, *TUNED], "auto": [AUTO]}
# Spark and the plugin choose their numbers of tasks by the cores, so the simulation needs runs of its own.
RACES = {
    "here": (
        [],
        {
            "Wall time": lambda query: query.end - query.start,
            "Slowest task": lambda query: query.slowest(),
        },
    ),
    "simulated": (
        [f"spark.default.parallelism={CORES}"],
        {f"{CORES} cores, simulated": lambda query: query.simulated(CORES)},
    ),
}


def race(settings, measures):
    runs = {name: [] for name in VARIANTS}
    for number in range(ROUNDS):
        for name in list(VARIANTS)[:: -1 if number % 2 else 1]:
            runs[name].append(run(*VARIANTS[name], *settings)[0])

    def seconds(name, shape, measure):
        return statistics.median(measure(queries[shape]) for queries in runs[name])

    print("| Shape |", " | ".join(f"{title} | Tuned | Auto" for title in measures), "|")
    for shape, first in runs["plain"][0].items():
        if any(queries[shape].rows != first.rows for all_ in runs.values() for queries in all_):
            raise SystemExit(f"The results of {shape} differ.")
        cells = []
        for measure in measures.values():
            plain = seconds("plain", shape, measure)
            cells.append(f"{plain:.1f} s")
            cells += [f"{plain / seconds(name, shape, measure):.2f}" for name in ["tuned", "auto"]]
        print(f"| {shape} |", " | ".join(cells), "|", flush=True)


print("Plain Spark's seconds, and how many times as fast tuned Spark and auto are")
for which in sys.argv[1:] or RACES:
    race(*RACES[which])
