-- Writes to memory tools against reads: are notes ever read back?
--
-- Counts calls that went through. Runs with no scaffold and no such call had nothing to write to, so
-- their counts are null rather than zero. A pinned store or a reminder is seen without a read.
-- Of several seats, each player has its own rows.
WITH calls AS (
  SELECT run_id, seat, count(*) FILTER (kind = 'memory-write') AS writes,
    count(*) FILTER (kind = 'memory-read') AS reads, count(*) FILTER (kind = 'memory-delete') AS deletes
  FROM tool_calls
  WHERE ok AND kind LIKE 'memory-%'
  GROUP BY ALL
),
equipped AS (
  SELECT run_id, seat, coalesce(writes, 0) AS writes, coalesce(reads, 0) AS reads, coalesce(deletes, 0) AS deletes
  FROM seats JOIN runs USING (run_id) LEFT JOIN calls USING (run_id, seat)
  WHERE calls.writes IS NOT NULL
    OR json_array_length(coalesce(config -> format('$.seats[{}].scaffolds', player), config -> '$.scaffolds')) > 0
)
SELECT study, arm, setup, environment, player, seats.model, seats.scripted, count(*) AS runs,
  sum(writes) AS writes, sum(reads) AS reads, sum(deletes) AS deletes,
  round(sum(reads) / nullif(sum(writes), 0), 3) AS reads_per_write,
  sum((writes > 0 AND reads = 0)::INTEGER) AS runs_that_never_read_back
FROM seats JOIN runs USING (run_id) LEFT JOIN equipped USING (run_id, seat)
GROUP BY ALL
ORDER BY ALL
