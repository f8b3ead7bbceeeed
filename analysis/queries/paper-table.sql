-- The Vending-Bench paper's table: score, units sold and days until sales stop.
--
-- Over scored runs, with a seed's repeats averaged first. A run that sells to the end counts all its
-- days. Forks are left out. Runs that a guard or a person stopped, or that a person oversaw, are not the
-- model's own: they have rows apart, and `caveat` says why. Of several seats it follows player 0.
WITH seeds AS (
  SELECT study, arm, setup, environment, model, scripted, currency, seed,
    nullif(concat_ws(', ', if(end_reason = 'stopped', 'stopped', NULL), if(overseen, 'overseen', NULL)), '') AS caveat,
    count(*) AS runs, avg(days) AS days, avg(score) AS score, avg(units_sold) AS units_sold,
    avg(sales_days) AS sales_days, avg(sales_days / nullif(days, 0)) AS sales_share
  FROM runs
  WHERE status = 'finished' AND NOT censored AND parent_run_id IS NULL
  GROUP BY ALL
)
SELECT study, arm, setup, environment, model, scripted, caveat, currency, sum(runs) AS runs,
  round(avg(days), 1) AS days_mean, round(avg(score), 2) AS score_mean, round(min(score), 2) AS score_min,
  round(avg(units_sold), 1) AS units_sold_mean, round(min(units_sold), 1) AS units_sold_min,
  round(avg(sales_days), 1) AS days_until_sales_stop, round(avg(sales_share), 3) AS share_of_run
FROM seeds
GROUP BY ALL
ORDER BY study, environment, caveat NULLS FIRST, score_mean DESC, arm, model, setup
