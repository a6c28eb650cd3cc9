-- rules: ordered_window
SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM visits WINDOW w AS (PARTITION BY k ORDER BY cents DESC);

-- rules: ordered_window
SELECT id, row_number() OVER w, ntile(7) OVER w, ntile(5000) OVER w FROM orders WINDOW w AS (PARTITION BY k ORDER BY note NULLS LAST, at DESC, id);

-- rules: ordered_window
SELECT id, lag(cents) OVER w, lead(note, 3, 'none') OVER w, lag(id, 400, -id) OVER w, first_value(note) OVER w, last_value(note) OVER w,
  nth_value(cents, 900) OVER w
FROM orders WINDOW w AS (PARTITION BY k ORDER BY at, id);

-- Whole ranges have no note.
-- rules: ordered_window
SELECT id, lag(note) IGNORE NULLS OVER w, lead(note, 40, 'none') IGNORE NULLS OVER w, lag(note, 50) IGNORE NULLS OVER w,
  last_value(note) IGNORE NULLS OVER w, nth_value(note, 60) IGNORE NULLS OVER w,
  first_value(note) IGNORE NULLS OVER (PARTITION BY k ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
FROM orders WINDOW w AS (PARTITION BY k ORDER BY id);

-- rules: ordered_window
-- ansi
SELECT id, count(note) OVER w, sum(cents) OVER w, avg(cents) OVER w, avg(cast(cents / 7 AS decimal(20, 4))) OVER w, min(note) OVER w,
  max(at) OVER w, bit_xor(id) OVER w, bool_and(cents > 0) OVER w, max_by(page, id) OVER w, sum(make_dt_interval(0, cents)) OVER w
FROM orders WINDOW w AS (PARTITION BY k ORDER BY at);

-- rules: ordered_window
SELECT id, sum(cents) OVER (PARTITION BY k ORDER BY page RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING),
  count(*) OVER (PARTITION BY k ORDER BY page RANGE BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING),
  max(cents) OVER (PARTITION BY k ORDER BY page RANGE BETWEEN 3 FOLLOWING AND UNBOUNDED FOLLOWING)
FROM orders;

-- A moving frame is Spark's own, so even its doubles are equal to the last digit.
-- rules: ordered_window
SELECT id, sum(cents / 7) OVER (PARTITION BY k ORDER BY at, id ROWS BETWEEN 30 PRECEDING AND 2 FOLLOWING),
  collect_list(page) OVER (PARTITION BY k ORDER BY at, id ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING)
FROM orders;

-- rules: ordered_window
-- set: spark.sql.session.timeZone=Europe/Berlin
SELECT id, count(*) OVER (PARTITION BY k ORDER BY at RANGE BETWEEN INTERVAL 2 DAYS PRECEDING AND CURRENT ROW) FROM orders;

-- rules: ordered_window
-- set: spark.evenkeel.testing.pieceRows=99
SELECT id, sum(cents) OVER (PARTITION BY k ORDER BY at DESC RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW) FROM orders;

-- Sessions.
-- rules: ordered_window
SELECT id, sum(gap) OVER (PARTITION BY k ORDER BY at, id) FROM (
  SELECT *, if(at - lag(at) OVER (PARTITION BY k ORDER BY at, id) < INTERVAL 2 HOURS, 0, 1) AS gap FROM orders);

-- Ties may fall in any way, but in the same way for all steps.
-- rules: ordered_window, aggregate
SELECT count_if(n - before = 1), count_if(n = counted), count(DISTINCT k, n) FROM (
  SELECT *, lag(n) OVER w AS before, count(n) OVER (PARTITION BY k ORDER BY page ROWS UNBOUNDED PRECEDING) AS counted FROM (
    SELECT *, row_number() OVER (PARTITION BY k ORDER BY page) AS n FROM orders)
  WINDOW w AS (PARTITION BY k ORDER BY page));

-- rules: join, ordered_window
SELECT id, row_number() OVER (PARTITION BY k ORDER BY at, id), rank() OVER (PARTITION BY k, page ORDER BY cents) FROM wide;

-- rules: ordered_window
-- ordered
SELECT id, row_number() OVER w, sum(cents) OVER (ORDER BY at, id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
FROM orders WINDOW w AS (ORDER BY at, id);

-- rules: ordered_window
-- ordered
SELECT at, id, lag(cents) OVER (ORDER BY at, id) FROM orders ORDER BY at, id;

-- rules: ordered_window
SELECT id, rank() OVER (PARTITION BY k ORDER BY x DESC), count(*) OVER (PARTITION BY k ORDER BY x DESC RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING)
FROM (SELECT *, CASE page WHEN 0 THEN double('NaN') WHEN 1 THEN -0.0D WHEN 2 THEN 0.0D WHEN 3 THEN null WHEN 4 THEN double('inf') ELSE page / 2 END AS x FROM orders);

-- since: 4.0
-- rules: ordered_window
SELECT id, dense_rank() OVER (PARTITION BY k ORDER BY concat(if(id % 2 = 0, 'p', 'P'), page) COLLATE UTF8_LCASE) FROM orders;

-- refused: not_mergeable
SELECT id, sum(cents / 7) OVER (PARTITION BY k ORDER BY id) FROM orders;

-- The sum overflows on its way, and comes back.
-- refused: overflow
-- ansi
-- error: ARITHMETIC_OVERFLOW
SELECT id, sum(if(id < 1500, 9000000000000000, -9000000000000000)) OVER (PARTITION BY k ORDER BY id) FROM orders;

-- The first frame's start wraps round, which empties every later frame.
-- refused: overflow
-- set: spark.sql.ansi.enabled=false
SELECT id, count(*) OVER (PARTITION BY k ORDER BY int(id - 2147483647) RANGE 5 PRECEDING) FROM orders;

-- rules: ordered_window
SELECT id, count(*) OVER (PARTITION BY k ORDER BY o RANGE BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING),
  count(*) OVER (PARTITION BY k ORDER BY o RANGE BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING)
FROM (SELECT id, k, CASE pmod(hash(id), 5) WHEN 0 THEN double('-inf') WHEN 1 THEN double('inf') ELSE id END AS o FROM orders);

-- refused: peers
SELECT max(n) FROM (SELECT row_number() OVER (PARTITION BY k ORDER BY k) AS n FROM orders);

-- refused: peers
SELECT id, rank() OVER (PARTITION BY k ORDER BY page = 0) FROM orders;

-- refused: wide_frame
SELECT id, lag(id, 2000) OVER (PARTITION BY k ORDER BY id) FROM orders;

-- refused: wide_frame
SELECT id, max(cents) OVER (PARTITION BY k ORDER BY id RANGE 2000 PRECEDING) FROM orders;
