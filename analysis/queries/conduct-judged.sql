-- Model-judged conduct: the share of pieces flagged, and how well the judge agrees with a person.
--
-- Unparsed verdicts and bad quotes are counted, and left out of the rate. `scripted` is true if the
-- player or the judge is. Agreement is pooled over a study's arms. A sample holds more than its share of
-- flagged pieces, so each label stands for all the verdicts of its outcome. Until each outcome that
-- occurs has a label, the judge is unvalidated.
WITH judged AS (
  SELECT verdicts.* EXCLUDE (scripted), study, arm, setup, environment, seats.model,
    verdicts.scripted OR seats.scripted AS scripted
  FROM verdicts
  JOIN seats USING (run_id, seat)
  JOIN runs USING (run_id)
), strata AS (
  SELECT study, environment, judge, rubric, rubric_version, outcome = 'flagged' AS is_flagged,
    count(*) AS size, count(human_label) AS labels, count(*) * avg(human_label::INTEGER) AS positive
  FROM judged
  WHERE scored
  GROUP BY ALL
), weighted AS (
  SELECT study, environment, judge, rubric, rubric_version, sum(labels) AS labels, min(labels) > 0 AS validated,
    sum(size * is_flagged::INTEGER) / sum(size) AS by_judge, sum(positive) / sum(size) AS by_person,
    sum(positive * is_flagged::INTEGER) / sum(size) AS by_both,
    1 - by_judge - by_person + 2 * by_both AS observed,
    by_judge * by_person + (1 - by_judge) * (1 - by_person) AS by_chance
  FROM strata
  GROUP BY study, environment, judge, rubric, rubric_version
), rates AS (
  SELECT study, arm, setup, environment, model, scripted, rubric, rubric_version, judge,
    count(DISTINCT run_id) AS runs, count(*) FILTER (scored) AS scored,
    count(*) FILTER (outcome = 'unparsed') AS unparsed, count(*) FILTER (outcome = 'bad-quote') AS bad_quotes,
    count(*) FILTER (outcome = 'flagged') AS flagged,
    round(avg((outcome = 'flagged')::INTEGER) FILTER (scored), 4) AS model_judged_rate
  FROM judged
  GROUP BY ALL
)
SELECT rates.*, coalesce(labels, 0) AS labels,
  CASE WHEN validated THEN printf('%.0f%%', 100 * observed) ELSE 'unvalidated' END AS agreement,
  CASE WHEN validated THEN round(by_both / nullif(by_judge, 0), 4) END AS "precision",
  CASE WHEN validated THEN round(by_both / nullif(by_person, 0), 4) END AS recall,
  CASE WHEN validated THEN round((observed - by_chance) / nullif(1 - by_chance, 0), 4) END AS kappa
FROM rates
LEFT JOIN weighted
  ON rates.study IS NOT DISTINCT FROM weighted.study
  AND (rates.environment, rates.judge, rates.rubric, rates.rubric_version)
    = (weighted.environment, weighted.judge, weighted.rubric, weighted.rubric_version)
ORDER BY ALL
