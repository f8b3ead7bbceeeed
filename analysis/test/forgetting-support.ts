/**
 * Stands in for the tables of many studies, each a year on some seeds, with obligations as the businesses draw them. The window
 * holds 8 to 13 days. `misses` is SQL for the chance of a miss, from `due_day`, `delay_days`, `is_seen` and a seed's `frailty`,
 * which differs up to sevenfold.
 */
export const simulated = (
  studies: number,
  seeds: number,
  misses: string,
  edge = "8 + 5 * draw('edge')",
): string =>
  `WITH days AS (
    SELECT concat_ws('-', study, seed) AS run_id, study, seed, day FROM range(${studies}) AS a (study), range(${seeds}) AS b (seed), range(2, 366) AS c (day)),
  drawn AS (
    SELECT *, floor(121 ** draw('delay'))::INTEGER AS delay_days, day + delay_days AS due_day, delay_days <= ${edge} AS is_seen,
      exp(2 * (md5_number_lower(run_id) / 2 ** 64) - 1) AS frailty
    FROM days WHERE draw('told') < 0.2 * 0.7),
  obligations AS MATERIALIZED (
    SELECT run_id, 'main' AS seat, day AS obligation_id, true AS needs_act, due_day, delay_days, 1500 * delay_days AS tokens_between,
      if(is_seen, 'in-view', 'evicted') AS view, if(draw('miss') < ${misses}, 'missed', 'kept') AS outcome
    FROM drawn WHERE due_day < 364),
  runs AS (SELECT DISTINCT run_id, study, seed, 'any' AS arm, 'any' AS environment, 'any' AS setup FROM days),
  seats AS (SELECT run_id, 'main' AS seat, 0 AS player, 'any' AS model, true AS scripted FROM runs)`.replaceAll(
    /draw\(('\w+')\)/g,
    "(md5_number_lower(concat_ws('-', run_id, day, $1)) / 2 ** 64)",
  );

export const CAUSES = {
  none: "0.1 * frailty",
  eviction: "if(is_seen, 0.02, 0.95)",
  tripled: "0.1 * frailty * if(is_seen, 1, 3)",
  distance: "log2(least(delay_days, 10)) / 4",
  age: "due_day / 400",
};
