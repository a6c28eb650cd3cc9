"""Checks the strategy auto on each shape of skewed.py. ci/plugin/fixes calls it."""

import unittest

from measured import AUTO, PLAIN, Query, run

# Those of a small cluster. On two cores a window's further shuffle would not pay.
CORES = "spark.default.parallelism=16"
# A task reads whole blocks of a mapper.
MOST = {"two mappers": 0.55}
# Here the work is not in the rows that a task reads: it is in their pairs, or after they are dealt out.
BY_CPU = ["inner join, hot on both sides", "pairs", "as of", "one mapper"]


class Auto(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.plain, _ = run(PLAIN, CORES)
        cls.auto, cls.output = run(AUTO, CORES)

    def test_rows_are_equal(self):
        for shape, plain in self.plain.items():
            with self.subTest(shape):
                self.assertGreater(plain.rows[0], 0)
                self.assertEqual(self.auto[shape].rows, plain.rows)

    def test_the_fullest_task_reads_at_most_a_quarter(self):
        for shape in [shape for shape in self.plain if shape != "even"]:
            with self.subTest(shape):
                measure, unit = (
                    (Query.busiest, "ms") if shape in BY_CPU else (Query.fullest, "rows")
                )
                before, after = measure(self.plain[shape]), measure(self.auto[shape])
                print(f"{shape:32}{before:10,} {unit} before, {after / before:.2f} of that after")
                self.assertLessEqual(after / before, MOST.get(shape, 0.25), self.auto[shape].done())

    def test_even_data_gets_no_further_stage(self):
        plain, auto = (
            sorted(len(stage.seconds) for stage in runs["even"].stages if not stage.sampling)
            for runs in [self.plain, self.auto]
        )
        self.assertEqual(auto, plain)

    def test_the_plugin_had_no_fault(self):
        self.assertIn("so the plugin split its partition", self.output)
        self.assertNotIn("plugin could not", self.output)


if __name__ == "__main__":
    unittest.main()
