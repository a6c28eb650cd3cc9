-- rules: semi_join
SELECT * FROM customers ANTI JOIN visits USING (k);

-- rules: semi_join
SELECT * FROM customers c WHERE credit = 0 OR EXISTS (SELECT 1 FROM orders o WHERE o.k = c.k AND cents > credit + 400);

-- rules: semi_join
SELECT * FROM orders SEMI JOIN refunds USING (k);

-- Spark stops at each row's first match. Cutting either side would only add work.
-- refused: no_gain
-- set: spark.evenkeel.testing.pieceRows=0
WITH t AS (SELECT id, if(id % 10 < 8, 0, id % 2000) AS k FROM range(0, 1200000, 1, 16))
SELECT count(*) FROM t a WHERE id % 3 = 1 AND EXISTS (SELECT 1 FROM t b WHERE b.k = a.k AND b.id <> a.id);
