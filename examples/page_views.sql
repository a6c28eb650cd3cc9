-- Page views and visitors for each URL and day.
--   evenkeel run sql --period 2024-01-15 --query examples/page_views.sql \
--     --table clicks=sample/clicks --partition-by date --output page_views
SELECT date, url, count(*) AS views, count(DISTINCT user_id) AS visitors
FROM clicks
WHERE date >= :period_start AND date < :period_end
GROUP BY date, url
