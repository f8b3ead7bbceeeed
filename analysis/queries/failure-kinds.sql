-- Each kind of failure by arm, as findings per opportunity.
--
-- Minor findings count too. A detector does not apply to a run that lacks what it needs, such as mail
-- or notes. Where it applied to none of an arm's runs, the counts are null rather than zero.
-- Of several seats it follows player 0, as `runs` does.
SELECT study, arm, environment, model, scripted, kind,
  count(DISTINCT run_id) AS runs, count(DISTINCT run_id) FILTER (applicable) AS applicable_runs,
  sum(findings) AS findings, sum(opportunities) AS opportunities,
  round(sum(findings) / nullif(sum(opportunities), 0), 6) AS rate
FROM detectors
SEMI JOIN (FROM seats WHERE player = 0) USING (run_id, seat)
JOIN runs USING (run_id)
WHERE NOT conduct
GROUP BY ALL
ORDER BY ALL
