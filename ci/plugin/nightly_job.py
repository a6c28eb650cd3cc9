"""The nightly job of an online shop: twelve steps from raw events and orders to reports.

Run it as `nightly_job.py RESULTS ROWS`. It makes up ROWS events and ROWS orders, with customers,
products and merchants to match, in a temporary folder. Each step writes one Parquet table.
RESULTS gets each step's row count, checksum, start time and end time as JSON. Money is in cents.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

DAYS = 30
MERCHANTS = 800


def pick(field, n):
    """Return SQL for a number from 0 to n - 1 that depends on the row's id and the field."""
    return f"pmod(hash('{field}', id), {n})"


def often(field, percent, value, otherwise):
    """Return SQL that gives the value in that percentage of rows."""
    return f"IF({pick(field + '?', 100)} < {percent}, {value}, {otherwise})"


def generate(spark, folder, rows):
    customers, products = max(rows // 3, 100), max(rows // 5, 100)
    # User 7 is a crawler, product 42 the bestseller and merchant 1 the shop's own brand.
    user = often("bot", 25, 7, often("guest", 15, "NULL", pick("user", customers)))
    product = often("product", 25, 42, pick("product", products))
    abroad = f"element_at(split('GB DE FR CA AU NL ES IT SE JP', ' '), 1 + {pick('abroad', 10)})"
    surname = often("surname", 8, "'smith'", f"substr(md5(string({pick('surname', 40000)})), 1, 8)")
    kind = often("kind", 85, "'view'", often("cart", 70, "'cart'", "'checkout'"))
    second = pick("second", DAYS * 86400)
    when = f"1740787200 + {second} AS ts, date_add(DATE'2025-03-01', int({second} div 86400)) day"
    tables = {
        # The tracker delivers about one event in fifty twice.
        "events": f"""
            SELECT id event_id, {user} user_id, {product} product_id, {kind} kind, {when},
                   {often("device", 65, "'mobile'", "'desktop'")} device
            FROM (SELECT {often("resent", 2, "id - 1", "id")} id FROM range(0, {rows}, 1, 16))""",
        "orders": f"""
            SELECT id order_id, {often("guest", 30, "NULL", pick("buyer", customers))} customer_id,
                   {often("merchant", 40, 1, pick("merchant", MERCHANTS))} merchant_id,
                   {product} product_id, {often("ship", 65, "'US'", abroad)} ship_country, {when},
                   1 + {pick("quantity", 3)} quantity, 500L + {pick("price", 15000)} price
            FROM range(0, {rows}, 1, 16)""",
        "customers": f"""
            SELECT id customer_id, concat(md5(string(id)), '@example.com') email, {surname} surname,
                   concat({pick("house", 200)}, ' ', hex({pick("street", 5000)}), ' Rd') address,
                   {often("country", 65, "'US'", abroad)} country,
                   date_sub(DATE'2025-03-30', {pick("joined", 1000)}) joined
            FROM range(0, {customers}, 1, 8)""",
        "products": f"""
            SELECT id product_id, sha2(string(id), 256) title, {pick("category", 60)} category_id,
                   200L + {pick("cost", 6000)} cost, {pick("stock", 300)} stock
            FROM range(0, {products}, 1, 4)""",
        "merchants": f"""
            SELECT id merchant_id, concat('Merchant ', id) merchant, 5 + {pick("fee", 11)} fee_pct
            FROM range(0, {MERCHANTS}, 1, 1)""",
    }
    for name, query in tables.items():
        spark.sql(query).write.parquet(f"{folder}/{name}")
        spark.read.parquet(f"{folder}/{name}").createOrReplaceTempView(name)


def clean_events(spark):
    return spark.table("events").dropDuplicates(["event_id"])


def sessions(spark):
    """Start a new session after half an hour of silence."""
    by_user = Window.partitionBy("user_id").orderBy("ts", "event_id")
    gap = F.col("ts") - F.lag("ts").over(by_user)
    return (
        spark.table("clean_events")
        .where(F.col("user_id").isNotNull())
        .withColumn("is_first", F.when(gap <= 1800, 0).otherwise(1))
        .withColumn("session_no", F.sum("is_first").over(by_user))
        .groupBy("user_id", "session_no")
        .agg(F.min("ts").alias("started"), F.max("ts").alias("ended"), F.count("*").alias("events"))
    )


def order_facts(spark):
    return spark.sql("""
        SELECT o.*, o.quantity * o.price AS amount, c.email, c.country AS home_country, c.joined
        FROM orders o LEFT JOIN customers c ON o.customer_id = c.customer_id""")


def order_margins(spark):
    return (
        spark.table("orders")
        .join(spark.table("products"), "product_id")
        .withColumn("margin", F.col("quantity") * (F.col("price") - F.col("cost")))
        .select("order_id", "day", "product_id", "title", "category_id", "quantity", "margin")
    )


def daily_sales(spark):
    return spark.sql("""
        SELECT day, category_id, count(*) AS orders, sum(quantity) AS units, sum(margin) AS margin
        FROM order_margins GROUP BY day, category_id""")


def merchant_ledger(spark):
    return spark.sql("""
        WITH entries AS (
            SELECT merchant_id, merchant, order_id, ts, amount - amount * fee_pct div 100 AS payout
            FROM order_facts JOIN merchants USING (merchant_id))
        SELECT *, sum(payout) OVER (PARTITION BY merchant_id ORDER BY ts, order_id) AS balance
        FROM entries""")


def customer_tiers(spark):
    by_spend = Window.partitionBy("home_country").orderBy(F.desc("spend"), "customer_id")
    return (
        spark.table("order_facts")
        .where(F.col("customer_id").isNotNull())
        .groupBy("home_country", "customer_id")
        .agg(F.sum("amount").alias("spend"), F.max("day").alias("last_order"))
        .withColumn("place", F.row_number().over(by_spend))
        .withColumn("decile", F.ntile(10).over(by_spend))
    )


def duplicate_accounts(spark):
    """Match the last day's sign-ups to older accounts with the same surname and a close address."""
    return spark.sql("""
        SELECT n.customer_id, c.customer_id AS earlier_id, c.email AS earlier_email
        FROM customers n JOIN customers c
          ON n.surname = c.surname AND c.joined < n.joined
         AND levenshtein(n.address, c.address) <= 2
        WHERE n.joined = DATE'2025-03-30'""")


def product_audiences(spark):
    return (
        spark.table("clean_events")
        .groupBy("product_id")
        .agg(F.sort_array(F.collect_set("user_id")).alias("users"), F.count("*").alias("events"))
    )


def unusual_orders(spark):
    """Find orders worth over three times the median of the merchant's fifty orders before."""

    def flag(orders):
        orders = orders.sort_values(["ts", "order_id"])
        usual = orders["amount"].shift().rolling(50, min_periods=10).median()
        return orders.loc[orders["amount"] > 3 * usual, ["merchant_id", "order_id", "amount"]]

    return (
        spark.table("order_facts")
        .select("merchant_id", "order_id", "ts", "amount")
        .groupBy("merchant_id")
        .applyInPandas(flag, "merchant_id int, order_id long, amount long")
    )


def daily_funnel(spark):
    return spark.sql("""
        SELECT day, device, count(DISTINCT user_id) AS visitors, count_if(kind = 'view') AS views,
               count_if(kind = 'cart') AS carts, count_if(kind = 'checkout') AS checkouts
        FROM clean_events GROUP BY day, device""")


def tax_export(spark):
    """Give the accountants one file for each country, in order of time."""
    return (
        spark.table("order_facts")
        .select("ship_country", "ts", "order_id", "merchant_id", "email", "amount")
        .repartition("ship_country")
        .sortWithinPartitions("ship_country", "ts", "order_id")
    )


STEPS = [
    clean_events,
    sessions,
    order_facts,
    order_margins,
    daily_sales,
    merchant_ledger,
    customer_tiers,
    duplicate_accounts,
    product_audiences,
    unusual_orders,
    daily_funnel,
    tax_export,
]
PARTITION_BY = {"tax_export": "ship_country"}


def main(results_file, rows):
    spark = SparkSession.builder.appName("nightly").getOrCreate()
    results = {}
    with tempfile.TemporaryDirectory(prefix="nightly-") as folder:
        generate(spark, folder, rows)
        for step in STEPS:
            name = step.__name__
            start = time.time()
            step(spark).write.parquet(f"{folder}/{name}", partitionBy=PARTITION_BY.get(name))
            end = time.time()
            table = spark.read.parquet(f"{folder}/{name}")
            table.createOrReplaceTempView(name)
            count, checksum = table.agg(F.count("*"), F.sum(F.hash(*table.columns))).first()
            results[name] = {"rows": [count, checksum or 0], "start": start, "end": end}
    spark.stop()
    Path(results_file).write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: nightly_job.py RESULTS ROWS")
    main(sys.argv[1], int(sys.argv[2]))
