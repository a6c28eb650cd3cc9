-- rules: join, top_rows
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY at DESC, id) AS n FROM wide) WHERE n <= 3;

-- rules: repartition, top_rows
SELECT sum(id * n) FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY cents) AS n FROM (SELECT /*+ REPARTITION(k) */ * FROM visits)) WHERE n < 20;

-- Too many rows for Spark to shrink them before the shuffle.
-- rules: ordered_window
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY at, id) AS n FROM orders) WHERE n <= 1500;
