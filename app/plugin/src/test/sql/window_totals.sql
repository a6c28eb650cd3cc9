-- rules: window_totals
-- ansi
SELECT id, sum(cents) OVER w, count(*) OVER w, avg(cents) OVER w, avg(decimal(cents)) OVER w, max(string(id)) OVER w
FROM visits WINDOW w AS (PARTITION BY k);

-- rules: join, window_totals
SELECT id, percentile(cents, 0.9) OVER w, size(collect_set(page) OVER w), min(name) OVER w FROM wide WINDOW w AS (PARTITION BY k);

-- rules: window_totals
SELECT id, count(*) OVER (PARTITION BY x) FROM (SELECT id, CASE k WHEN 7 THEN if(id % 2 = 0, 0.0D, -0.0D) WHEN 8 THEN 'NaN' ELSE k END AS x FROM orders);

-- since: 4.0
-- rules: window_totals
SELECT id, count(*) OVER (PARTITION BY x) FROM (SELECT id, concat(if(id % 2 = 0, 'u', 'U'), k) COLLATE UTF8_LCASE AS x FROM orders);

-- rules: window_totals
SELECT id, cents / sum(cents) OVER () FROM orders;

-- The second and third read nothing of the first, and the last does.
-- rules: window_totals
SELECT *, max(a + b) OVER (PARTITION BY k) AS d FROM (
  SELECT *, sum(if(page = 3, id, 0)) OVER (PARTITION BY k) AS c FROM (
    SELECT *, sum(if(page = 2, id, 0)) OVER (PARTITION BY k) AS b FROM (
      SELECT *, cents + sum(if(page = 1, id, 0)) OVER (PARTITION BY k) AS a FROM orders)));

-- rules: window_totals
-- ansi
SELECT id, avg(cast(cents AS decimal(38, 18))) OVER (PARTITION BY k) FROM orders;

-- Spark's window lets the sum outgrow its type, and a shuffle would not.
-- refused: overflow
-- ansi
SELECT id, avg(cast(2000000000000000 + cents AS decimal(38, 18))) OVER (PARTITION BY k) FROM orders, range(0, 25, 1, 1) AS r(copy);

-- rules: window_totals
-- ansi
-- error: ARITHMETIC_OVERFLOW
SELECT id, sum(5000000000000000 + cents) OVER (PARTITION BY k) FROM orders;

-- Every copy of a row has the same random number.
-- rules: join, window_totals
SELECT count_if(r = largest) FROM (SELECT r, max(r) OVER (PARTITION BY k) AS largest FROM (SELECT k, rand() AS r FROM wide));

-- refused: not_mergeable
SELECT id, approx_percentile(k, 0.5) OVER (PARTITION BY k) FROM orders;
