-- rules: outer_join
SELECT * FROM customers c LEFT JOIN orders o ON o.k = c.k AND cents > credit + 505;

-- The hot value has no match at all.
-- rules: outer_join
SELECT * FROM orders o RIGHT JOIN customers c ON o.k = c.k AND cents + credit < 400;

-- rules: outer_join
SELECT * FROM visits v FULL JOIN customers c ON v.k = c.k;

-- rules: outer_join
SELECT count(*), count(id), count(refund), sum(cents) FROM orders FULL JOIN refunds USING (k);

-- With a condition, only one of two hot sides is cut.
-- rules: outer_join
SELECT count(*), count(id), count(refund) FROM orders o FULL JOIN refunds r ON o.k = r.k AND cents - paid > 990;

-- refused: join_condition
SELECT * FROM (SELECT k, double(credit) AS credit FROM customers) c LEFT JOIN orders o ON o.k = c.k AND cents < credit;
