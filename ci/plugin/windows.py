"""Measures the ordered windows of skewed.py at two sizes. ci/plugin/windows calls it."""

from measured import AUTO, PLAIN, run

CORES = 32
SHAPES = ["row_number", "running sum", "sessions"]
ROWS = 16_000_000


def measure(rows):
    setting = f"spark.default.parallelism={CORES}"
    job = ["skewed.py", str(rows), *SHAPES]
    plain, auto = (run(command, setting, job=job)[0] for command in [PLAIN, AUTO])
    for shape in SHAPES:
        if auto[shape].rows != plain[shape].rows:
            raise SystemExit(f"The results of {shape} differ.")
    return plain, auto


def peak(query):
    return max(stage.peak_bytes for stage in query.stages)


small, large = measure(ROWS // 10), measure(ROWS)
print(f"At {ROWS:,} rows, and the growth from a tenth of them")
print(
    f"| Window | Strategy | {CORES} cores, simulated | Wall time | Its growth | A task's peak memory"
    " | Its growth | Spilled |"
)
for shape in SHAPES:
    for strategy, few, many in zip(["none", "auto"], small, large, strict=True):
        few, many = few[shape], many[shape]
        seconds = many.end - many.start
        cells = [
            f"{many.simulated(CORES):.1f} s",
            f"{seconds:.1f} s",
            f"{seconds / (few.end - few.start):.1f}",
            f"{peak(many) >> 20} MiB",
            f"{peak(many) / peak(few):.1f}",
            f"{sum(stage.spilled_bytes for stage in many.stages) >> 20} MiB",
        ]
        print(f"| {shape} | {strategy} |", " | ".join(cells), "|")
