-- rules: join, aggregate
-- ansi
SELECT k, sum(cents), avg(decimal(cents)), count(DISTINCT page), min(name), percentile(cents, 0.5), bit_xor(id) FROM wide GROUP BY k;

-- rules: join, aggregate
SELECT k, page, array_sort(collect_list(id)), array_sort(collect_set(name)), max_by(note, id), first(name) FROM wide GROUP BY k, page;

-- dropDuplicates by the hot key itself.
-- rules: repartition, aggregate
SELECT count(*), sum(one) FROM (SELECT k, first(k + 1) AS one FROM (SELECT /*+ REPARTITION(k) */ * FROM visits) GROUP BY k);

-- rules: join, aggregate
SELECT DISTINCT k, page, name FROM wide;

-- A later shuffle frees the join from what follows it.
-- rules: join
SELECT cents, array_sort(collect_list(name)), last(cents) FROM wide GROUP BY cents;

-- Query 13 of TPC-H.
-- rules: outer_join, aggregate
SELECT n, count(*) FROM (SELECT k, count(id) AS n FROM customers LEFT JOIN orders USING (k) GROUP BY k) GROUP BY n;

-- rules: join, aggregate
-- ansi
SELECT k, sum(cast(cents AS decimal(38, 18))), avg(cast(cents AS decimal(38, 10))) FROM wide GROUP BY k;

-- Each piece's sum fits, and theirs does not.
-- refused: overflow
-- ansi
-- error: (NUMERIC_VALUE_OUT_OF_RANGE|ARITHMETIC_OVERFLOW)
SELECT k, max(name), sum(cast(100000000000000000 + cents AS decimal(38, 18))) FROM wide GROUP BY k;

-- The first piece gives no sign of that.
-- refused: overflow
-- ansi
-- error: (NUMERIC_VALUE_OUT_OF_RANGE|ARITHMETIC_OVERFLOW)
SELECT k, max(name), sum(cast(if(id < 2000, 0, 300000000000000000) AS decimal(38, 18))) FROM wide GROUP BY k;

-- rules: join, aggregate
-- ansi
-- error: ARITHMETIC_OVERFLOW
SELECT k, sum(5000000000000000 + cents), try_sum(5000000000000000 + cents) FROM wide GROUP BY k;

-- refused: not_mergeable
SELECT k, approx_percentile(credit, 0.5) FROM wide GROUP BY k;
