"""Four queries of a shop's nightly job, each with a hot value. The last runs until it is stopped."""

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.appName("nightly")
    .config("spark.sql.shuffle.partitions", 16)
    .config("spark.sql.autoBroadcastJoinThreshold", -1)
    .config("spark.sql.adaptive.coalescePartitions.enabled", False)
    .getOrCreate()
)
spark.sql("""
    SELECT id, if(id % 10 < 9, 0, id % 5000) AS customer_id,
           if(id % 10 < 6, '<b>acme</b>', concat('brand', id % 90)) AS brand,
           if(id % 10 < 6, 'city', concat('line', id % 7)) AS line
    FROM range(0, 200000, 1, 16)""").createOrReplaceTempView("orders")
spark.range(5000).toDF("customer_id").createOrReplaceTempView("customers")


def priced(ms):
    """Sleeps this long for one row in a hundred."""
    return f"""
        SELECT id, if(hash(id) % 100 = 0, reflect('java.lang.Thread', 'sleep', {ms}L), '') AS price
        FROM orders JOIN customers USING (customer_id)"""


spark.table("orders").repartition("brand", "line").write.saveAsTable("by_brand")
spark.sql(f"CREATE TABLE prices USING parquet AS {priced(5)}")
spark.conf.set("spark.evenkeel.strategy", "auto")
spark.conf.set("spark.evenkeel.testing.pieceRows", 25_000)
spark.sql(priced(1)).write.saveAsTable("discounts")
spark.conf.set("spark.evenkeel.strategy", "none")
spark.conf.unset("spark.evenkeel.testing.pieceRows")
spark.sparkContext.setJobDescription("price the returns")
spark.sql(priced(100)).write.saveAsTable("returns")
