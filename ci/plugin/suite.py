"""Runs unchanged jobs with and without the plugin, on the Spark in SPARK_HOME. ci/plugin/run calls it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SPARK = Path(os.environ["SPARK_HOME"])
PLAIN = [SPARK / "bin/spark-submit"]
PLUGIN = ROOT / "app/cli/target/evenkeel/app/evenkeel-plugin.jar"
OPTIONS = ["--conf", "spark.ui.enabled=false", "--conf", "spark.driver.host=127.0.0.1"]

# For each shape of shapes.py: the column, and the true share of each hot value.
HOT = {
    "inner join": ("customer_id", {"7": 0.6}),
    "right join": ("customer_id", {"7": 0.6}),
    "full join": ("customer_id", {"7": 0.6}),
    "null key": ("customer_id", {None: 0.7}),
    "null-safe join": ("customer_id", {None: 0.7}),
    "two columns": ("country, customer_id", {"DE, 7": 0.5}),
    "expression": ("upper(name)", {"GUEST": 0.6}),
    "window": ("customer_id", {"7": 0.6}),
    "window by expression": ("cast(at as date)", {"1970-01-01": 0.5}),
    "list": ("customer_id", {"7": 0.6}),
    "percentile": ("customer_id", {"7": 0.6}),
    "pandas function": ("customer_id", {"7": 0.6}),
    "write": ("country", {"US": 0.75}),
    "sorted": ("customer_id", {"7": 0.4}),
    "three values": ("customer_id", {"1": 0.4, "2": 0.3, "3": 0.2}),
    "compressible": ("customer_id", {"7": 0.5}),
    "compressible and sorted": ("customer_id", {"7": 0.5}),
    "many partitions": ("customer_id", {"7": 0.2}),
}
NOT_HOT = ["even", "few even keys", "many even partitions", "mixed"]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(
            f"{command} exited with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
        )
    return done


def with_plugin(report, *options):
    return [ROOT / "evenkeel", "submit", "--report", report, *options, "--"]


class PySparkJob(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            job = ["--master", "local[2]", *OPTIONS, HERE / "shapes.py"]
            cls.output = run(*with_plugin(folder / "report"), *job, folder / "with")
            run(*PLAIN, *job, folder / "without")
            cls.report, cls.results, cls.plain = (
                json.loads((folder / file).read_text()) for file in ["report", "with", "without"]
            )

    def stages(self, shape):
        stages = [stage for stage in self.report["stages"] if stage["query"] == shape]
        self.assertTrue(stages)
        return stages

    def test_names_each_value_with_its_share(self):
        for shape, (column, shares) in HOT.items():
            with self.subTest(shape):
                keys = [key for stage in self.stages(shape) for key in stage["hot_keys"]]
                self.assertEqual(
                    [(key["column"], key["key"]) for key in keys], [(column, key) for key in shares]
                )
                for key in keys:
                    self.assertAlmostEqual(key["share"], shares[key["key"]], delta=0.05)

    def test_names_nothing_else(self):
        self.assertEqual(set(self.results), {*HOT, *NOT_HOT})
        for shape in NOT_HOT:
            with self.subTest(shape):
                self.assertEqual(
                    [stage["hot_key"] for stage in self.stages(shape) if stage["hot_key"]], []
                )

    def test_says_when_no_one_value_fills_a_partition(self):
        self.assertIn(
            "no one value of id fills it",
            "".join(stage["remedy"] for stage in self.stages("mixed")),
        )

    def test_rows_and_plans_are_those_of_plain_spark_submit(self):
        self.assertEqual(self.results, self.plain)

    def test_the_run_reads_as_the_users_own(self):
        self.assertEqual(
            (self.report["state"], self.report["gaps"], self.report["causes"]),
            ("succeeded", [], []),
        )
        self.assertNotIn("Evenkeel", "".join(stage["query"] for stage in self.report["stages"]))
        self.assertNotIn("plugin could not", self.output.stderr)


class JavaJob(unittest.TestCase):
    def test_executors_without_the_plugins_jar_can_use_the_jobs_function_in_a_key(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            source = ROOT / "app/cli/src/test/java/dev/evenkeel/cli/UsersJob.java"
            run(
                "javac",
                "--release",
                "8",
                "-proc:none",
                "-cp",
                f"{SPARK}/jars/*",
                "-d",
                folder / "classes",
                source,
            )
            run("jar", "cf", folder / "job.jar", "-C", folder / "classes", ".")
            # Executors in JVMs of their own, with the serializer that is least forgiving.
            job = [
                *["--master", "local-cluster[1,2,1024]", *OPTIONS],
                *["--conf", "spark.serializer=org.apache.spark.serializer.KryoSerializer"],
                *["--conf", "spark.kryo.registrationRequired=true"],
                *["--conf", "spark.evenkeel.testing.pieceRows=20000"],
                *["--class", "dev.evenkeel.cli.UsersJob", folder / "job.jar"],
            ]
            output = run(*with_plugin(folder / "report", "--strategy", "auto"), *job).stdout
            keys = json.loads((folder / "report").read_text())["hot_keys"]

            self.assertEqual(
                [(key["column"], key["key"]) for key in keys], [("account(user_id)", "account 7")]
            )
            self.assertAlmostEqual(keys[0]["share"], 0.6, delta=0.05)
            self.assertIn("so the plugin split", (folder / "report").read_text())
            self.assertIn("100000 rows", output)


class PlatformsPlugin(unittest.TestCase):
    SOURCE = """
        import org.apache.spark.api.plugin.*;

        public class Monitoring implements SparkPlugin {
          public DriverPlugin driverPlugin() {
            System.out.println("The platform's plugin runs.");
            return null;
          }

          public ExecutorPlugin executorPlugin() {
            return null;
          }
        }"""

    def test_the_documented_option_works_beside_a_default_list(self):
        run(ROOT / "evenkeel", "--version")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "Monitoring.java").write_text(self.SOURCE)
            javac = ["javac", "--release", "8", "-proc:none", "-cp", f"{SPARK}/jars/*"]
            run(*javac, folder / "Monitoring.java")
            (folder / "defaults").write_text(
                f"spark.plugins.defaultList Monitoring\nspark.driver.extraClassPath {folder}\n"
                "spark.evenkeel.strategy auto\nspark.evenkeel.testing.pieceRows 20000\n"
                f"spark.eventLog.enabled true\nspark.eventLog.dir {folder}\n"
            )
            job = run(
                *[*PLAIN, "--master", "local[2]", *OPTIONS],
                *["--properties-file", folder / "defaults"],
                *["--driver-java-options", f"-javaagent:{PLUGIN}"],
                *[HERE / "skewed.py", folder / "results", "200000", "window"],
            )
            report = run(ROOT / "evenkeel", "analyze", next(folder.glob("*local-*")))

            self.assertIn("The platform's plugin runs.", job.stdout)
            self.assertRegex(report.stdout, "customer_id 7 holds 5.% of rows, so the plugin split")


if __name__ == "__main__":
    unittest.main()
