"""What the jobs share: work of a known cost, and the places where printed code is applied."""

import os

from pyspark.sql import Window, functions

# Takes 40 microseconds for each row, on any machine.
NAP = "if(hash(id) % 100 = 0, reflect('java.lang.Thread', 'sleep', 4L), '')"
# A fix's code as it was printed, or the name of the change that a fix describes.
CHANGE = os.environ.get("CHANGE", "")


def work(rows):
    rows.selectExpr(NAP).write.format("noop").mode("append").save()


def changed(**variables):
    """Runs a fix's code, in which the one variable is the step's input, and returns that."""
    scope = variables | {"F": functions, "Window": Window}
    exec(CHANGE, scope)  # noqa: S102
    return scope[next(iter(variables))]
