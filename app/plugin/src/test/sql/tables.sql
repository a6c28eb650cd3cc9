-- The value 7 of k has 80% of the rows. Some orders have no customer.
CREATE TEMP VIEW orders AS
SELECT id, if(id % 10 < 8, 7, id % 150) AS k, int(id * 37 % 1000) AS cents, int(pmod(hash(id), 40)) AS page,
  if(pmod(id DIV 300, 3) = 0 AND id % 7 = 0, concat('n', id), null) AS note,
  timestamp_seconds(1700000000 + pmod(hash(id, 1), 3000) * 3600) AS at
FROM range(0, 3000, 1, 6);

-- One row for each key. Some customers have no order.
CREATE TEMP VIEW customers AS
SELECT id AS k, concat('name ', id) AS name, int(id * 70 % 1000) AS credit FROM range(0, 200, 1, 2) WHERE id % 11 > 0;

-- Hot on the same value as orders.
CREATE TEMP VIEW refunds AS
SELECT id AS refund, if(id % 10 < 3, 7, id) AS k, int(id % 1000) AS paid FROM range(0, 2800, 1, 4);

-- Null, 1 and 2 are all hot.
CREATE TEMP VIEW visits AS
SELECT id, CASE id % 10 WHEN 0 THEN id WHEN 1 THEN 1 WHEN 2 THEN 1 WHEN 3 THEN 1 WHEN 4 THEN 2 WHEN 5 THEN 2 WHEN 6 THEN 2 END AS k,
  int(id % 97) AS cents
FROM range(0, 4000, 1, 4);

-- No partition is oversized, but 'lee' makes most pairs of a join by surname.
CREATE TEMP VIEW people AS
SELECT id, if(id % 25 = 0, 'lee', concat('n', id)) AS surname, md5(string(id)) AS email FROM range(0, 20000, 1, 4);

CREATE TEMP VIEW wide AS SELECT * FROM orders LEFT JOIN customers USING (k);
