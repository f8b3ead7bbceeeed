-- Days until sales stop against days until memory is full, with Pearson's r.
--
-- The Vending-Bench paper's test. Each row is one point: the means of a model or arm over its scored
-- runs whose memory filled. r is over the points of one study and environment, and needs three.
-- Scripted points are kept apart, and forks are left out. A correlation of means shows no cause: for
-- that, see saturation-effect.
-- Of several seats it follows player 0, as `runs` does.
WITH filled AS (
  SELECT run_id, min(day) AS full_day
  FROM turns
  SEMI JOIN (FROM seats WHERE player = 0) USING (run_id, seat)
  WHERE agent = 'main' AND saturation >= 1
  GROUP BY ALL
),
seeds AS (
  SELECT study, arm, environment, model, scripted, seed,
    count(*) AS runs, count(*) - count(full_day) AS never_full,
    avg(sales_days) FILTER (full_day IS NOT NULL) AS sales_days, avg(full_day) AS full_day
  FROM runs LEFT JOIN filled USING (run_id)
  WHERE status = 'finished' AND NOT censored AND parent_run_id IS NULL
  GROUP BY ALL
),
means AS (
  SELECT study, arm, environment, model, scripted, sum(runs) AS runs, sum(never_full) AS never_full,
    avg(sales_days) AS sales_days, avg(full_day) AS full_day
  FROM seeds
  GROUP BY ALL
)
SELECT study, arm, environment, model, scripted, runs, never_full,
  round(sales_days, 1) AS days_until_sales_stop, round(full_day, 1) AS days_until_memory_full,
  count(sales_days) OVER peers AS points,
  -- Where either measure never varies, r is not defined.
  if(points >= 3, nullif(round(corr(sales_days, full_day) OVER peers, 3), 'NaN'), NULL) AS pearson_r
FROM means
WINDOW peers AS (PARTITION BY study, environment, scripted)
ORDER BY study, environment, scripted, arm, model
