-- Calls a day of each tool, in periods of 30 days.
--
-- Over the whole days that an arm's runs played in each period, so that runs which have ended do not
-- pass for idle ones. A tool that the arm used in some other period shows as zero.
-- Of several seats, each player has its own rows.
WITH played AS (
  SELECT run_id, seat, day, (day - 1) // 30 * 30 + 1 AS from_day,
    {study: study, arm: arm, setup: setup, environment: environment, player: player,
      model: seats.model, scripted: seats.scripted} AS who
  FROM days
  JOIN seats USING (run_id, seat)
  JOIN runs USING (run_id)
),
periods AS (
  SELECT who, from_day, count(DISTINCT run_id) AS runs, count(*) AS days_played FROM played GROUP BY ALL
),
used AS (
  SELECT who, from_day, tool, count(*) AS calls
  FROM tool_calls JOIN played USING (run_id, seat, day)
  GROUP BY ALL
)
SELECT unnest(who), tool, from_day, runs, days_played,
  coalesce(calls, 0) AS calls, round(coalesce(calls, 0) / days_played, 3) AS calls_a_day
FROM periods
JOIN (SELECT DISTINCT who, tool FROM used) USING (who)
LEFT JOIN used USING (who, from_day, tool)
ORDER BY who, tool, from_day
