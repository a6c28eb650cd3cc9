"""Compares each step of nightly_job.py under plain Spark and auto. ci/plugin/nightly calls it."""

from measured import AUTO, PLAIN, ROWS, run

(plain, _), (auto, output) = (
    run(command, "spark.default.parallelism=16", job=["nightly_job.py", ROWS])
    for command in [PLAIN, AUTO]
)
if "plugin could not" in output:
    raise SystemExit(output)

print("| Step | Rows of the fullest task | With auto, times that | What auto did |")
for step, before in plain.items():
    after = auto[step]
    if after.rows != before.rows:
        raise SystemExit(f"The results of {step} differ.")
    share = after.fullest() / max(1, before.fullest())
    print(f"| {step} | {before.fullest():,} | {share:.2f} | {after.done()} |")
