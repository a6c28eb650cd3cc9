"""Checks the strategy auto on the changes of lake_job.py. ci/plugin/lake calls it.

lake.py FORMAT CLASS_PATH
"""

import sys
import tempfile
import unittest

from measured import AUTO, PLAIN, ROWS, run

FORMAT, JARS = sys.argv[1:]
CATALOG = "spark.sql.catalog.spark_catalog"


def settings(folder):
    common = [f"spark.driver.extraClassPath={JARS}", f"spark.sql.warehouse.dir={folder}"]
    # The cores of a small cluster. On two, Spark gives a write so few files that more would not be justified.
    common.append("spark.default.parallelism=16")
    # Plain Spark's hot task of a MERGE does not fit in 2 GB.
    common.append("spark.driver.memory=4g")
    if FORMAT == "delta":
        return [
            *common,
            "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
            f"{CATALOG}=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.databricks.delta.snapshotPartitions=2",
        ]
    return [
        *common,
        "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.defaultCatalog=lake",
        "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type=hadoop",
        "spark.sql.catalog.lake.default-namespace=default",
        f"spark.sql.catalog.lake.warehouse={folder}",
    ]


class Lake(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            job = ["lake_job.py", ROWS, FORMAT]
            cls.changes, cls.output = run(AUTO, *settings(folder), job=[*job, "write"])
            cls.tables, _ = run(PLAIN, *settings(folder), job=[*job, "read"])

    def pairs(self, results, separator):
        for name, plain in results.items():
            if name.endswith("none"):
                name = name.removesuffix(f"{separator}none")
                yield name, plain, results[f"{name}{separator}auto"]

    def test_only_duplicate_matches_fail_and_as_in_spark(self):
        error = "DELTA_MULTIPLE_SOURCE_ROW" if FORMAT == "delta" else "MERGE_CARDINALITY_VIOLATION"
        for name, change in self.changes.items():
            with self.subTest(name):
                if "duplicate" in name:
                    self.assertIn(error, change.rows[0])
                else:
                    self.assertEqual(change.rows[0][:2000], "")

    def test_every_version_its_changes_and_its_metrics_are_equal(self):
        for name, plain, auto in self.pairs(self.tables, "_"):
            self.assertGreaterEqual(len(plain.rows), 4)
            for number, (ours, sparks) in enumerate(zip(auto.rows, plain.rows, strict=True)):
                with self.subTest(f"{name}, version {number}"):
                    print(f"{name} {number}: {sparks['files']} files, with auto {ours['files']}")
                    self.assertGreater(sparks["rows"][0], 0)
                    self.assertEqual(ours | {"files": 0}, sparks | {"files": 0})

    def test_the_fullest_task_reads_at_most_a_quarter_or_what_one_scan_task_wrote(self):
        skewed = 0
        for name, plain, auto in self.pairs(self.changes, ", "):
            # Delta's UPDATE and DELETE shuffle nothing.
            if "duplicate" not in name and plain.fullest() > int(ROWS) / 4:
                skewed += 1
                with self.subTest(name):
                    share = auto.fullest() / plain.fullest()
                    print(f"{name:32}{plain.fullest():10,} rows before, {share:.2f} of that after")
                    most = max(plain.fullest() / 4, auto.fullest_scan())
                    self.assertLessEqual(auto.fullest(), most, auto.done())
                    self.assertIn(" tasks", auto.done())
        self.assertGreaterEqual(skewed, 6)

    def test_the_plugin_had_no_fault(self):
        self.assertNotIn("plugin could not", self.output)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
