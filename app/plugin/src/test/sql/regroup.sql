-- rules: join, regroup
SELECT id, sum(cents) OVER (PARTITION BY k, page) FROM wide;

-- rules: join, regroup
SELECT id, sum(cents / 7) OVER w, collect_list(id % 3) OVER w FROM wide WINDOW w AS (PARTITION BY k, page ORDER BY id);

-- Each row has one uuid, and no two rows share it.
-- rules: join, regroup
SELECT count(DISTINCT u), count_if(u = largest) FROM (
  SELECT u, max(u) OVER (PARTITION BY k, page) AS largest FROM (SELECT *, uuid() AS u FROM wide));
