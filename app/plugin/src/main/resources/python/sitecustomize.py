"""Tells Spark which line of a PySpark job runs each query, as PySpark itself does only for collect.

The JVM cannot see Python's stack, so this one file of the plugin is Python. It runs at the start of
any Python that has it on its path, so it must never fail, and it imports nothing of Spark's.
"""

import os
import sys
from contextlib import suppress

# The Java methods that run a query: those of a session, a DataFrame, its writers, and Delta's tables.
RUN_A_QUERY = {
    *("sql", "count", "isEmpty", "showString", "htmlString", "approxQuantile", "pivot"),
    *("checkpoint", "localCheckpoint", "javaToPython", "toPythonIterator"),
    *("collectToPython", "collectAsArrowToPython", "tailToPython"),
    *("save", "saveAsTable", "insertInto", "parquet", "orc", "csv", "json", "xml", "text", "jdbc"),
    *("create", "replace", "createOrReplace", "append", "overwrite", "overwritePartitions"),
    *("merge", "execute", "update", "delete"),
}
LIBRARIES = ("py4j", "pyspark", "delta")


def call_site(frame):
    """Such as `parquet at /app/job.py:12`, from the first frame that is no library's."""
    called = "call"
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in LIBRARIES:
        called, frame = frame.f_code.co_name, frame.f_back
    return f"{called} at {frame.f_code.co_filename}:{frame.f_lineno}"


def set_call_site(frame):
    """Returns the context whose call site it has set. One that is set already stays."""
    with suppress(Exception):
        context = sys.modules["pyspark"].SparkContext._active_spark_context._jsc
        if context.getLocalProperty("callSite.short") is None:
            context.setCallSite(call_site(frame))
            return context
    return None


def wrap(member):
    """Only the members that run a query change, so other calls cost what they did."""

    class RunsAQuery(member):
        def __call__(self, *arguments):
            context = set_call_site(sys._getframe(1))
            try:
                return super().__call__(*arguments)
            except Exception as error:
                # From Python 3.11, this keeps the present frame out of the job's traceback.
                error.__traceback__ = error.__traceback__.tb_next
                raise
            finally:
                if context is not None:
                    with suppress(Exception):
                        context.setCallSite(None)

    plain = member.__init__

    def init(self, name, *arguments, **options):
        plain(self, name, *arguments, **options)
        if name in RUN_A_QUERY and type(self) is member:
            self.__class__ = RunsAQuery

    member.__init__ = init


class Py4jWatcher:
    """Finds no module. It only notices, at some later import, that Py4J has been loaded."""

    waiting = True

    def find_spec(self, *_):
        if self.waiting and hasattr(sys.modules.get("py4j.java_gateway"), "JavaMember"):
            self.waiting = False
            # Without pinned threads, the next call may be served by another thread of the JVM.
            if os.environ.get("PYSPARK_PIN_THREAD", "true").lower() == "true":
                wrap(sys.modules["py4j.java_gateway"].JavaMember)


def run_the_hidden_sitecustomize():
    own = sys.modules.pop(__name__)
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    try:
        __import__(__name__)
    except ImportError as missing:
        if missing.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


sys.meta_path.insert(0, Py4jWatcher())
run_the_hidden_sitecustomize()
