-- What follows a split, and what it may see of it.

-- refused: task_bound
SELECT id, rand(1) FROM wide;

-- refused: task_bound
SELECT id, spark_partition_id() FROM wide;

-- refused: task_bound
SELECT id FROM wide TABLESAMPLE (50 PERCENT) REPEATABLE (1) WHERE name > '';

-- rules: outer_join
SELECT count(DISTINCT u), count(DISTINCT t) FROM (SELECT uuid() AS u, current_timestamp() AS t FROM orders FULL JOIN customers USING (k));

-- rules: join
-- ordered
SELECT * FROM wide ORDER BY cents, id LIMIT 50;

-- rules: join
-- ordered
SELECT * FROM wide ORDER BY name, id;

-- rules: join
SELECT count(*) FROM (SELECT * FROM orders JOIN customers USING (k) LIMIT 2500);

-- refused: early_stop
SELECT k, sum(cents) OVER (PARTITION BY k) FROM orders LIMIT 2999;

-- A job that sorts and then keeps each key's first row.
-- refused: asked_order
SELECT k, first(id) FROM (SELECT * FROM wide WHERE name > '' SORT BY k, id DESC) GROUP BY k;

-- refused: asked_order
SELECT id, first(id) OVER (PARTITION BY k) FROM (SELECT * FROM orders ORDER BY id DESC);

-- The sort comes after another shuffle.
-- rules: join
SELECT cents, first(id) FROM (SELECT * FROM wide WHERE name > '' DISTRIBUTE BY cents SORT BY cents, id DESC) GROUP BY cents;

-- Spark drops this repartition, since the join has done it.
-- refused: asked_partitions
SELECT /*+ REPARTITION(8, k) */ * FROM wide;

-- refused: asked_partitions
SELECT id, sum(cents) OVER (PARTITION BY k) FROM (SELECT /*+ REPARTITION(k) */ * FROM orders);

-- refused: asked_partitions
SELECT /*+ COALESCE(2) */ * FROM wide;

-- Spark may split a rebalance itself, so no reader can rely on it.
-- rules: repartition
SELECT /*+ REBALANCE(k) */ * FROM orders;

-- refused: whole_group
SELECT * FROM (SELECT * FROM orders) ORDER BY k;

-- Spark runs the two equal stages once, and so must the split.
-- rules: join, window_totals
WITH t AS (SELECT id, page, sum(credit) OVER (PARTITION BY k) AS total FROM wide)
SELECT count(*), sum(a.total + b.total) FROM t a JOIN t b ON a.id = b.id;
