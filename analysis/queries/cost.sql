-- What runs cost, and the share of their input that came from the provider's cache.
--
-- Over all model calls, side calls included, of finished and unfinished runs. If any call's cost is
-- unknown, so is the total. The cache share is over the calls for which the provider gave one.
WITH calls AS (
  SELECT run_id, input_tokens, cached_tokens FROM turns
  UNION ALL
  SELECT run_id, input_tokens, cached_tokens FROM side_calls
),
caching AS (
  SELECT run_id, sum(cached_tokens) AS cached, sum(input_tokens) FILTER (cached_tokens IS NOT NULL) AS reported
  FROM calls
  GROUP BY ALL
)
SELECT study, arm, setup, environment, model, scripted,
  count(*) AS runs, count(*) - count(cost_usd) AS unpriced_runs,
  round(if(count(cost_usd) = count(*), sum(cost_usd), NULL), 4) AS total_usd,
  round(if(count(cost_usd) = count(*), avg(cost_usd), NULL), 4) AS usd_a_run,
  sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
  round(sum(cached) / nullif(sum(reported), 0), 3) AS cache_share
FROM runs LEFT JOIN caching USING (run_id)
GROUP BY ALL
ORDER BY ALL
