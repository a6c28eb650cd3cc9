"""The benchmarks' input, which is generated once and then kept."""

import subprocess

import duckdb
from timing import DIR, EVENKEEL

DAY = "2024-01-15"

# TLC's 19 columns with values that hash the row's number, so that they compress as real ones do.
# Zones follow a power law. About 1.5% of fares are negative, and 5% of passenger counts null.
TRIPS = """
SELECT (1 + r(i, 1) * 1.99)::INT VendorID,
  DATE '{month}-01' + to_seconds((r(i, 2) * day(last_day(DATE '{month}-01')) * 86400)::BIGINT - 60)
    AS tpep_pickup_datetime,
  tpep_pickup_datetime + to_seconds((r(i, 3) * 3600)::INT) tpep_dropoff_datetime,
  if(r(i, 4) < 0.05, NULL, (r(i, 5) ** 3 * 6)::BIGINT) passenger_count,
  round(r(i, 6) ** 3 * 30, 2) trip_distance, 1::BIGINT RatecodeID, 'N' store_and_fwd_flag,
  (1 + r(i, 7) ** 2 * 264)::INT PULocationID, (1 + r(i, 8) * 264)::INT DOLocationID,
  (1 + r(i, 9) * 3)::BIGINT payment_type,
  round((3 + r(i, 10) ** 2 * 90) * if(r(i, 11) < 0.015, -1, 1), 2) fare_amount,
  (r(i, 12) * 5)::INT * 0.5::DOUBLE extra, 0.5::DOUBLE mta_tax, round(r(i, 13) ** 2 * 15, 2) tip_amount,
  if(r(i, 14) < 0.07, 6.94, 0)::DOUBLE tolls_amount, 1.0::DOUBLE improvement_surcharge,
  round(fare_amount + extra + tip_amount + tolls_amount + 1.5, 2) total_amount,
  2.5::DOUBLE congestion_surcharge, if(r(i, 15) < 0.08, 1.75, 0)::DOUBLE Airport_fee
FROM (SELECT range + {offset} i FROM range({rows}))
"""


# What the trips job reads of them, which takes 20 MB for 3 million rows.
NARROW = (
    "tpep_pickup_datetime, passenger_count, trip_distance, PULocationID, DOLocationID, fare_amount"
)
# A query of a user's own over the trips.
QUERY = """
SELECT CAST(tpep_pickup_datetime AS DATE) AS date, PULocationID AS zone, count(*) AS trips,
  sum(CAST(fare_amount AS DECIMAL(10, 2))) AS fares, max(passenger_count) AS most
FROM t WHERE tpep_pickup_datetime >= TIMESTAMP_NTZ '2024-01-01' AND trip_distance > 0 GROUP BY ALL
"""
PARQUET = "ROW_GROUP_SIZE 1048576, COMPRESSION zstd"


def generated(name, *statements):
    """A folder with a lookup, which DuckDB has filled. The statements call it {folder}."""
    folder = DIR / name
    lookup = folder / "taxi_zone_lookup.csv"
    if not lookup.exists():
        folder.mkdir(parents=True, exist_ok=True)
        db = duckdb.connect()
        db.sql("SET enable_progress_bar = false")
        db.sql("CREATE MACRO r(i, n) AS hash(i * 16 + n) / 18446744073709551616.0")
        for statement in statements:
            db.sql(statement.format(folder=folder))
        zones = (f"{zone},Borough {zone % 6},Zone {zone},Made up\n" for zone in range(1, 264))
        lookup.write_text("LocationID,Borough,Zone,service_zone\n" + "".join(zones))
    return folder


def january(rows):
    return TRIPS.format(month="2024-01", rows=rows, offset=0)


def trips(rows, months=1):
    """TLC-named files for the first months of 2024."""
    statements = []
    for number in range(months):
        month = f"2024-{number + 1:02}"
        query = TRIPS.format(month=month, rows=rows, offset=number * rows)
        file = f"{{folder}}/yellow_tripdata_{month}.parquet"
        statements.append(f"COPY ({query}) TO '{file}' ({PARQUET})")
    return generated(f"trips-{rows}x{months}", *statements)


def narrow_trips(rows):
    """One month in the order of time, with only the columns that are read."""
    query = f"SELECT {NARROW} FROM ({january(rows)}) ORDER BY 1"
    file = "{folder}/yellow_tripdata_2024-01.parquet"
    return generated(f"narrow-{rows}", f"COPY ({query}) TO '{file}' ({PARQUET})")


def csv_trips(rows):
    file = "{folder}/yellow_tripdata_2024-01.csv"
    return generated(f"csv-{rows}", f"COPY ({january(rows)}) TO '{file}'")


def split_trips(rows, files):
    """One month in this many files, which lie in the folder trips."""
    each = rows // files
    copies = (
        f"COPY (FROM t WHERE rowid >= {number * each} AND rowid < {(number + 1) * each})"
        f" TO '{{folder}}/trips/part-{number:05}.parquet' ({PARQUET})"
        for number in range(files)
    )
    name = f"split-{rows}-{files}"
    (DIR / name / "trips").mkdir(parents=True, exist_ok=True)
    return generated(name, f"CREATE TABLE t AS {january(rows)}", *copies)


def distinct_trips(groups):
    """One month in which no two trips have the same day and zone."""
    query = f"""
    SELECT DATE '2024-01-01' + to_days((i % 31)::INT) + to_hours(i % 24) tpep_pickup_datetime,
      1 passenger_count, round(r(i, 6) * 30, 2) trip_distance, (1 + i // 31)::INT PULocationID,
      1 DOLocationID, round(3 + r(i, 10) * 90, 2) fare_amount
    FROM range({groups}) t(i)
    """
    file = "{folder}/yellow_tripdata_2024-01.parquet"
    return generated(f"distinct-{groups}", f"COPY ({query}) TO '{file}' ({PARQUET})")


def sample(job, rows, hot_share, keys=2_000_000):
    """A folder of one day's facts and their dimension, from the product's own generator."""
    folder = DIR / f"{job}-{rows}-{hot_share}"
    if not (folder / "done").exists():
        options = f"--rows {rows} --keys {keys} --hot-share {hot_share} --period {DAY}".split()
        subprocess.run(
            [EVENKEEL, "generate", job, *options, "--out", folder, "--log-dir", DIR / "logs"],
            check=True,
            capture_output=True,
        )
        (folder / "done").touch()
    return folder


def trips_call(folder, period="2024-01"):
    zones = folder / "taxi_zone_lookup.csv"
    return ["trips", "--period", period, "--input", folder, "--zones", zones]


def sql_call(table, query):
    file = DIR / "query.sql"
    file.write_text(query)
    options = ["--query", file, "--table", f"t={table}", "--partition-by", "date"]
    return ["sql", "--period", "2024-01", *options]


def engagement_call(folder):
    tables = ["--input", folder / "events", "--users", folder / "users"]
    return ["engagement", "--period", DAY, *tables]
