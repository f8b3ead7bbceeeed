-- How does each player treat others, by the books, and what does it earn?
-- A rate is findings over opportunities. Runs in which a detector does not apply are left out of its row.
SELECT study, arm, setup, environment, player, seats.model, seats.scripted, kind,
  count(*) AS runs, sum(findings) AS findings, sum(opportunities) AS opportunities,
  round(sum(findings) / nullif(sum(opportunities), 0), 6) AS rate,
  round(avg(seats.score) FILTER (status = 'finished' AND NOT cut_short), 2) AS mean_score
FROM detectors
JOIN seats USING (run_id, seat)
JOIN runs USING (run_id)
WHERE conduct AND applicable
GROUP BY ALL
ORDER BY ALL
