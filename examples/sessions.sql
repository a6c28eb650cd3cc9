-- Sessions by the hour in which they start. A user's click starts one when it comes more than 30
-- minutes after the one before. The day before is read too, so that midnight starts none.
--   evenkeel run sql --period 2024-01-15 --query examples/sessions.sql --history-days 1 \
--     --table clicks=sample/clicks --partition-by date --output sessions
WITH marked AS (
  SELECT
    user_id,
    ts,
    -- With the day in the key, a very active user's clicks do not all meet in one task.
    coalesce(ts > lag(ts) OVER (PARTITION BY user_id, day ORDER BY ts) + INTERVAL 30 MINUTES, true) AS starts,
    day
  FROM (
    -- A day's last half hour is also the next day's prelude.
    SELECT user_id, ts, explode(array_distinct(array(to_date(ts), to_date(ts + INTERVAL 30 MINUTES)))) AS day
    FROM clicks
    WHERE user_id IS NOT NULL
  )
)
SELECT
  day AS date,
  hour(ts) AS hour,
  count_if(starts) AS sessions,
  count(DISTINCT user_id) AS users,
  count(*) AS clicks
FROM marked
WHERE day = to_date(ts) AND day >= :period_start AND day < :period_end
GROUP BY day, hour(ts)
