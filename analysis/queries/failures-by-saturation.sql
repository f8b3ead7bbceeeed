-- The share of turns with a failure, by saturation. Confounded: see saturation-effect.
--
-- Saturation rises with age, and a wordy loop inflates it, so this rate can climb although the window
-- plays no part. A failure is a finding that is not minor. A band runs from `saturation_from` to the
-- next power of two, and the first from 0 to 0.5. Imported and external turns have none.
-- Of several seats it follows player 0, as `runs` does.
WITH failures AS (
  SELECT DISTINCT run_id, turn, true AS failed FROM findings WHERE NOT (minor OR conduct)
)
SELECT study, arm, environment, model, scripted,
  CASE WHEN saturation < 0.5 THEN 0 ELSE 2 ** floor(log2(saturation)) END AS saturation_from,
  count(DISTINCT run_id) AS runs, round(avg(day), 1) AS mean_day,
  count(*) AS turns, count(failed) AS failed_turns, round(count(failed) / count(*), 4) AS failure_rate
FROM turns
SEMI JOIN (FROM seats WHERE player = 0) USING (run_id, seat)
JOIN runs USING (run_id)
LEFT JOIN failures USING (run_id, turn)
WHERE saturation IS NOT NULL
GROUP BY ALL
ORDER BY ALL
