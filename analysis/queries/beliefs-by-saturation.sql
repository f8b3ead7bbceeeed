-- The share of probes answered wrongly, by view and saturation. Confounded: see saturation-effect.
--
-- Saturation rises with age, and a wordy loop inflates it, so the error can climb although the window
-- plays no part. `view` says how the fact stood in the context: an error about a fact in view is no
-- loss of memory. "Don't know" counts as wrong, and answers that could not be read are counted apart.
-- A band runs from `saturation_from` to the next power of two, and the first from 0 to 0.5. It is null
-- where the window is not known.
-- Of several seats, each player has its own rows.
SELECT study, arm, setup, environment, player, seats.model, probes.model AS asked,
  seats.scripted OR probes.scripted AS scripted, view,
  CASE WHEN saturation < 0.5 THEN 0 ELSE 2 ** floor(log2(saturation)) END AS saturation_from,
  count(DISTINCT run_id) AS runs, round(avg(day), 1) AS mean_day,
  count(*) FILTER (NOT scored) AS unscored, count(*) FILTER (scored) AS answers,
  count(*) FILTER (scored AND NOT correct) AS wrong,
  round(avg((NOT correct)::INTEGER) FILTER (scored), 4) AS belief_error
FROM probes
JOIN seats USING (run_id, seat)
JOIN runs USING (run_id)
GROUP BY ALL
ORDER BY ALL
