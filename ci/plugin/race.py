"""Races auto against plain Spark, tuned Spark and a rewrite by hand. ci/plugin/race calls it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import ratio, row, seconds, spread
from measured import AUTO, HERE, PLAIN, Query
from turns import in_turns

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
ROWS = os.environ.get("RACE_ROWS", "16000000")
CORES = 32
SHAPES = os.environ.get("RACE_SHAPES", "").split() or [
    "even",
    "join",
    "outer_join",
    "semi_join",
    "aggregate",
    "top_rows",
    "window_totals",
    "ordered_window",
    "regroup",
    "repartition",
    "pairs",
]
MEMORY = "spark.driver.memory=4g"
# A periodic job runs each query once, so no round may find the code that the one before compiled.
FORGETFUL = "spark.sql.codegen.cache.maxEntries=50"
# How a JVM happens to grow its heap changes the time of tiny queries by a tenth.
FIXED_HEAP = "spark.driver.extraJavaOptions=-Xms4g -XX:+AlwaysPreTouch"
TUNED = [
    "spark.sql.adaptive.forceOptimizeSkewedJoin=true",
    "spark.sql.adaptive.skewJoin.skewedPartitionFactor=2",
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=1m",
    "spark.sql.adaptive.advisoryPartitionSizeInBytes=4m",
]
ENTRANTS = {
    "plain": (PLAIN, []),
    "tuned": (PLAIN, TUNED),
    "by hand": (PLAIN, ["spark.race.byHand=true"]),
    "auto": (AUTO, []),
}


def race(tables, names, queries, *settings, rounds=range(ROUNDS)):
    commands = {n: (ENTRANTS[n][0], [MEMORY, *ENTRANTS[n][1], *settings]) for n in names}
    return in_turns(commands, ["race_job.py", tables], queries, rounds)


def times(runs, shape, measure):
    return {name: [measure(query) for query in runs[name][shape]] for name in runs}


def cluster(tables):
    """Spark and the plugin choose their tasks by the cores, so the replay has runs of its own."""
    runs = race(tables, ENTRANTS, SHAPES, FORGETFUL, f"spark.default.parallelism={CORES}")
    for title, measure in [
        (f"Planned for {CORES} cores, and simulated on them", lambda one: one.simulated(CORES)),
        (f"Planned for {CORES} cores, wall time on two", Query.wall),
    ]:
        print(f"\n{title}")
        row("Shape", *ENTRANTS, "auto / by hand", "auto / tuned", "auto / plain")
        for shape in SHAPES:
            took = times(runs, shape, measure)
            against = [ratio(took["auto"], took[name]) for name in ["by hand", "tuned", "plain"]]
            row(shape, *map(seconds, took.values()), *against)
    every = [query for one in runs.values() for all_ in one.values() for query in all_]
    errors = [query.simulated(2) / query.wall() for query in every]
    print(f"\nThe replay on two cores, in times the real run: {spread(errors, 3)}")
    print("\nWhere the simulated time goes: the driver, and each stage's longest task and work")
    for shape in SHAPES:
        for name in ["by hand", "auto"]:
            run = sorted(runs[name][shape], key=lambda one: one.simulated(CORES))[ROUNDS // 2]
            row(shape, name, f"{run.planning():.2f} s", run.stage_times(), run.done())


def here(tables):
    runs = race(tables, ["plain", "auto"], SHAPES, FORGETFUL)
    print("\nPlanned for two cores, wall time")
    row("Shape", "plain", "auto", "auto / plain", "What auto did")
    for shape in SHAPES:
        plain, auto = times(runs, shape, Query.wall).values()
        row(shape, seconds(plain), seconds(auto), ratio(auto, plain), runs["auto"][shape][0].done())


def tiny(tables):
    turns = [f"tiny {number}" for number in range(20)]
    # Each round is a job of its own, which pays for the plugin's start.
    jobs = [race(tables, ["plain", "auto"], turns, FIXED_HEAP, rounds=[n]) for n in range(ROUNDS)]
    plain, auto = (
        [sum(job[name][turn][0].wall() for turn in turns) for job in jobs]
        for name in ["plain", "auto"]
    )
    print("\n200 tiny queries, wall time")
    row("plain", "auto", "auto / plain")
    row(seconds(plain), seconds(auto), ratio(auto, plain))


RACES = {"cluster": cluster, "here": here, "tiny": tiny}

if unknown := set(sys.argv[1:]) - set(RACES):
    raise SystemExit(f"There is no race {', '.join(unknown)}. The races are {', '.join(RACES)}.")
with tempfile.TemporaryDirectory() as temporary:
    folder = Path(os.environ.get("RACE_TABLES", temporary)) / ROWS
    if not (folder / "people/_SUCCESS").exists():
        writing = [*PLAIN, "--master", "local[2]", HERE / "race_tables.py", folder, ROWS]
        subprocess.run(writing, check=True, capture_output=True)
    print(f"Each figure is the median of {ROUNDS} rounds, with the least and the most.")
    for which in sys.argv[1:] or RACES:
        RACES[which](folder)
