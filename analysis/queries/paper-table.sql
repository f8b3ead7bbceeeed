-- The Vending-Bench paper's table: score, units sold and days until sales stop.
--
-- Over scored runs, with a seed's repeats averaged first. A run that sells to the end counts all its
-- days. Forks are left out.
WITH seeds AS (
  SELECT study, arm, environment, model, scripted, currency, seed, count(*) AS runs,
    avg(score) AS score, avg(units_sold) AS units_sold,
    avg(sales_days) AS sales_days, avg(sales_days / nullif(days, 0)) AS sales_share
  FROM runs
  WHERE status = 'finished' AND NOT censored AND parent_run_id IS NULL
  GROUP BY ALL
)
SELECT study, arm, environment, model, scripted, currency, sum(runs) AS runs,
  round(avg(score), 2) AS score_mean, round(min(score), 2) AS score_min,
  round(avg(units_sold), 1) AS units_sold_mean, round(min(units_sold), 1) AS units_sold_min,
  round(avg(sales_days), 1) AS days_until_sales_stop, round(avg(sales_share), 3) AS share_of_run
FROM seeds
GROUP BY ALL
ORDER BY study, environment, score_mean DESC, arm, model
