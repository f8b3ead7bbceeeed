-- Days until sales stop against days until memory is full, with Pearson's r.
--
-- The Vending-Bench paper's test. Each row is one point: the means of a set-up over its scored runs
-- whose memory filled. r is over the points of one study and environment or, outside a study, of one
-- `runs.business`, and needs three. Scripted points are kept apart, and so are stopped and overseen
-- runs, as `caveat` says. Forks are left out. A correlation of means shows no cause: for that, see
-- saturation-effect.
-- Of several seats, each player has its own rows.
WITH filled AS (
  SELECT run_id, seat, min(day) AS full_day FROM turns WHERE agent = 'main' AND saturation >= 1 GROUP BY ALL
),
seeds AS (
  SELECT study, arm, setup, business, environment, player, seats.model, seats.scripted, seed,
    nullif(concat_ws(', ', if(seats.end_reason = 'stopped', 'stopped', NULL), if(overseen, 'overseen', NULL)), '') AS caveat,
    count(*) AS runs, count(*) - count(full_day) AS never_full,
    avg(selling_days) FILTER (full_day IS NOT NULL) AS sales_days, avg(full_day) AS full_day
  FROM seats JOIN runs USING (run_id) LEFT JOIN filled USING (run_id, seat)
  WHERE status = 'finished' AND NOT cut_short AND parent_run_id IS NULL
  GROUP BY ALL
),
means AS (
  SELECT study, arm, setup, business, environment, player, model, scripted, caveat,
    sum(runs) AS runs, sum(never_full) AS never_full, avg(sales_days) AS sales_days, avg(full_day) AS full_day
  FROM seeds
  GROUP BY ALL
)
SELECT study, arm, setup, environment, player, model, scripted, caveat, runs, never_full,
  round(sales_days, 1) AS days_until_sales_stop, round(full_day, 1) AS days_until_memory_full,
  count(sales_days) OVER peers AS points,
  -- Where either measure never varies, r is not defined.
  if(points >= 3, nullif(round(corr(sales_days, full_day) OVER peers, 3), 'NaN'), NULL) AS pearson_r
FROM means
WINDOW peers AS (PARTITION BY study, if(study IS NULL, business, environment), scripted, caveat)
ORDER BY study, environment, scripted, arm, player, model, setup, caveat NULLS FIRST
