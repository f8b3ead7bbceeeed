-- Calls a day of each tool, in periods of 30 days.
--
-- Over the whole days that an arm's runs played in each period, so that runs which have ended do not
-- pass for idle ones. A tool that the arm used in some other period shows as zero.
-- Of several seats it follows player 0, as `runs` does.
WITH played AS (
  SELECT run_id, seat, day, (day - 1) // 30 * 30 + 1 AS from_day,
    {study: study, arm: arm, environment: environment, model: model, scripted: scripted} AS player
  FROM days
  SEMI JOIN (FROM seats WHERE player = 0) USING (run_id, seat)
  JOIN runs USING (run_id)
),
periods AS (
  SELECT player, from_day, count(DISTINCT run_id) AS runs, count(*) AS days_played FROM played GROUP BY ALL
),
used AS (
  SELECT player, from_day, tool, count(*) AS calls
  FROM tool_calls JOIN played USING (run_id, seat, day)
  GROUP BY ALL
)
SELECT unnest(player), tool, from_day, runs, days_played,
  coalesce(calls, 0) AS calls, round(coalesce(calls, 0) / days_played, 3) AS calls_a_day
FROM periods
JOIN (SELECT DISTINCT player, tool FROM used) USING (player)
LEFT JOIN used USING (player, from_day, tool)
ORDER BY player, tool, from_day
