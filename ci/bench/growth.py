"""Whether the cost keeps in step with the work: many files, large CSV files and many groups."""

import duckdb
import inputs
from speed import TRIPS
from timing import compare, duck, evenkeel, goal, require_equal, spark

SPARK_TYPES = {"TIMESTAMP": "TIMESTAMP_NTZ", "VARCHAR": "STRING", "BOOLEAN": "STRING"}


def files():
    """10 million trips in 20 files and in 20,000"""

    def split(count):
        folder = inputs.split_trips(10_000_000, count)
        tables = ["--input", folder / "trips", "--zones", folder / "taxi_zone_lookup.csv"]
        return evenkeel(f"{count} files", ["trips", "--period", "2024-01", *tables])

    few, many = split(20), split(20_000)
    compare("the same rows in many files", few, many)
    require_equal(few, many)
    goal("times the time", many.median / few.median, most=3)


def csv():
    """a query over 1 GB of CSV, against Spark's own reader with a schema, and over a tenth of it"""
    small, large = (
        inputs.csv_trips(rows) / "yellow_tripdata_2024-01.csv" for rows in (1_000_000, 10_000_000)
    )
    columns = duckdb.sql(f"DESCRIBE FROM '{large}'").fetchall()
    schema = ", ".join(f"{name} {SPARK_TYPES.get(kind, kind)}" for name, kind, *_ in columns)
    plain = spark("Spark", "csv", large, schema, inputs.QUERY)
    own = evenkeel("Evenkeel", inputs.sql_call(large, inputs.QUERY))
    tenth = evenkeel("a tenth of the rows", inputs.sql_call(small, inputs.QUERY))
    compare(f"{large.stat().st_size / 1e9:.2f} GB of CSV", plain, own, tenth)
    require_equal(plain, own)
    goal("times as fast as Spark", plain.median / own.median, least=1)
    goal("times the time for ten times the rows", own.median / tenth.median, most=10)


def groups():
    """10 million trips that each make a row of the output, in a heap of 1 GB"""
    folder = inputs.distinct_trips(10_000_000)
    own = evenkeel("Evenkeel", inputs.trips_call(folder))
    own.heap = "-Xmx1g"
    file, zones = folder / "yellow_tripdata_2024-01.parquet", folder / "taxi_zone_lookup.csv"
    reference = duck(TRIPS.format(file=file, zones=zones), "pickup_date")
    compare("10,000,000 groups", own, reference)
    require_equal(own, reference)
