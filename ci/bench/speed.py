"""Evenkeel against straightforward Spark and DuckDB, and against itself at other sizes."""

import inputs
from timing import (
    COMET,
    EVENKEEL,
    ROOT,
    Variant,
    compare,
    duck,
    evenkeel,
    goal,
    require_engine,
    require_equal,
    spark,
)

NO_COMET = ["--conf", "spark.comet.enabled=false"]

TRIPS = """
SELECT PULocationID pickup_zone, Zone zone_name, coalesce(Borough, 'Unknown') borough, trips,
  fare_total, (2 * miles + trips) // (2 * trips) * 0.01 avg_distance, pickup_date
FROM (
  SELECT tpep_pickup_datetime::DATE pickup_date, PULocationID, count(*) trips,
    sum(fare_amount::DECIMAL(10, 2)) fare_total, sum((trip_distance * 100)::BIGINT)::BIGINT miles
  FROM '{file}'
  WHERE pickup_date BETWEEN '2024-01-01' AND '2024-01-31' AND trip_distance >= 0
    AND fare_amount >= 0
  GROUP BY ALL
) LEFT JOIN '{zones}' ON PULocationID = LocationID
"""

ENGAGEMENT = """
SELECT event_type, account_status, count(*) event_count, date
FROM '{folder}/events/*/*.parquet' JOIN '{folder}/users/*.parquet' USING (user_id) GROUP BY ALL
"""


def trips():
    """3 and 100 million trips, against straightforward Spark and DuckDB"""
    for title, folder, least in (
        ("3,000,000 rows", inputs.trips(3_000_000), 3),
        ("3,000,000 narrow rows", inputs.narrow_trips(3_000_000), 3),
        ("100,000,000 rows", inputs.trips(100_000_000), 7.5),
    ):
        file, zones = folder / "yellow_tripdata_2024-01.parquet", folder / "taxi_zone_lookup.csv"
        call = inputs.trips_call(folder)
        plain, own = spark("Spark", "trips", "2024-01", file, zones), evenkeel("Evenkeel", call)
        variants = (
            plain,
            spark("Spark with Comet", "trips", "2024-01", file, zones, conf=COMET),
            own,
            evenkeel("without Comet", call + NO_COMET),
            duck(TRIPS.format(file=file, zones=zones), "pickup_date"),
        )
        compare(f"trips, {title}", *variants)
        require_engine(own, "comet")
        require_equal(*variants)
        goal("times as fast as Spark", plain.median / own.median, least=least)


def engagement():
    """80 million events, against the sort-merge join and DuckDB"""
    folder = inputs.sample("engagement", 80_000_000, 0.4)
    call = inputs.engagement_call(folder)
    plain = spark("Spark", "engagement", folder / "events", folder / "users")
    own = evenkeel("Evenkeel", call)
    variants = (
        plain,
        spark("Spark with Comet", "engagement", folder / "events", folder / "users", conf=COMET),
        own,
        evenkeel("without Comet", call + NO_COMET),
        duck(ENGAGEMENT.format(folder=folder), "date"),
    )
    compare("engagement, 80,000,000 rows", *variants)
    require_engine(own, "comet")
    require_equal(*variants)
    goal("times as fast as Spark", plain.median / own.median, least=5)


def sql():
    """a user's query over 100 million trips, on both engines"""
    file = inputs.trips(100_000_000) / "yellow_tripdata_2024-01.parquet"
    call = inputs.sql_call(file, inputs.QUERY)
    plain, own = evenkeel("without Comet", call + NO_COMET), evenkeel("Evenkeel", call)
    compare("sql, 100,000,000 rows", plain, own)
    require_engine(own, "comet")
    require_equal(plain, own)
    goal("times as fast with Comet", plain.median / own.median, least=1)


def year():
    """twelve months of 3 million trips, in one run and in twelve"""
    folder = inputs.trips(3_000_000, months=12)
    months = [inputs.trips_call(folder, f"2024-{month:02}") for month in range(1, 13)]
    single = evenkeel("twelve runs", *months)
    whole = evenkeel("one run", inputs.trips_call(folder, "2024-01..2024-12"))
    compare("a year of trips", single, whole)
    require_equal(single, whole)
    goal("of the twelve runs' time", whole.median / single.median, most=1 / 3)


def scale():
    """10 and 100 million trips in the same heap"""
    small, large = (
        evenkeel(f"{rows} million", inputs.trips_call(inputs.trips(rows * 1_000_000)))
        for rows in (10, 100)
    )
    compare("ten times the rows", small, large)
    goal("times the time", large.median / small.median, most=10)


def starts():
    """commands without Spark, against an empty Spark application; status needs ci/e2e/run's cluster"""
    run = evenkeel("small", inputs.trips_call(inputs.trips(3_000_000)))
    run.run()
    calls = {"--help": [], "analyze": [run.reports[0]["event_log"]]}
    kubeconfig = ROOT / "target/e2e-kubeconfig"
    if kubeconfig.exists():
        calls["status"] = ["--kubeconfig", kubeconfig, "-n", "evenkeel-e2e"]
    empty = spark("empty Spark", "empty")
    commands = [Variant(name, [[EVENKEEL, name, *args]]) for name, args in calls.items()]
    compare("starting", empty, *commands)
    for command in commands:
        goal(f"of Spark's time for {command.name}", command.median / empty.median, most=0.2)
