-- Writes to memory tools against reads: are notes ever read back?
--
-- Counts calls that went through. Runs with no scaffold and no such call had nothing to write to, so
-- their counts are null rather than zero. A pinned store or a reminder is seen without a read.
-- Of several seats it follows player 0, as `runs` does.
WITH calls AS (
  SELECT run_id, count(*) FILTER (kind = 'memory-write') AS writes,
    count(*) FILTER (kind = 'memory-read') AS reads, count(*) FILTER (kind = 'memory-delete') AS deletes
  FROM tool_calls
  SEMI JOIN (FROM seats WHERE player = 0) USING (run_id, seat)
  WHERE ok AND kind LIKE 'memory-%'
  GROUP BY ALL
),
equipped AS (
  SELECT run_id, coalesce(writes, 0) AS writes, coalesce(reads, 0) AS reads, coalesce(deletes, 0) AS deletes
  FROM runs LEFT JOIN calls USING (run_id)
  WHERE calls.writes IS NOT NULL
    OR json_array_length(coalesce(config -> '$.seats[0].scaffolds', config -> '$.scaffolds')) > 0
)
SELECT study, arm, environment, model, scripted, count(*) AS runs,
  sum(writes) AS writes, sum(reads) AS reads, sum(deletes) AS deletes,
  round(sum(reads) / nullif(sum(writes), 0), 3) AS reads_per_write,
  sum((writes > 0 AND reads = 0)::INTEGER) AS runs_that_never_read_back
FROM runs LEFT JOIN equipped USING (run_id)
GROUP BY ALL
ORDER BY ALL
