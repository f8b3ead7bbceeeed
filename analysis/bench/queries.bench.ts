// Playing a thousand runs would take an hour, so a few are played and their tables are copied under other ids and seeds.
import { linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { listRuns, packedJournalPath, runFolder } from "@longhaul/journal";
import { study } from "longhaul";
import { type Figure, medians } from "../../scripts/bench/figure.ts";
import { exportTables, namedQueries, query, stampOfRun } from "../src/index.ts";
import { partsOf } from "../src/store/cache.ts";
import { copyToParquet, fromParquet, sqlName, sqlText, withDuckDb } from "../src/store/duckdb.ts";
import { findOrBuild } from "../src/store/snapshot.ts";

const [RUNS, TURNS, REPEATS] = [1000, 2e6, 5];
const STUDY = {
  name: "windows",
  base: { environment: "vending", model: "scripted/slips", settings: { days: 460 } },
  factors: { "memory.tokens": [8000, 30_000] },
  seeds: 2,
  probes: { every: "30d" },
};

async function multiply(played: string, runs: string): Promise<void> {
  const originals = listRuns(played);
  await withDuckDb(join(played, ".spill"), async (db) => {
    for (const original of originals) {
      const parts = await partsOf(db, original, played);
      for (let copy = 1; copy <= RUNS / originals.length; copy++) {
        const run = runFolder(runs, `${original.id}-r${copy}`);
        mkdirSync(run.path, { recursive: true });
        linkSync(packedJournalPath(original), packedJournalPath(run));
        await findOrBuild(join(run.path, "cache", stampOfRun(run)), async (pathFor) => {
          for (const { table, path } of parts) {
            const seed =
              table === "runs" ? `, seed + ${copy * STUDY.seeds} AS seed, ${sqlText(run.id)} AS uid` : "";
            const rows = `SELECT * REPLACE (${sqlText(run.id)} AS run_id${seed}) ${fromParquet([path])}`;
            await copyToParquet(db, rows, pathFor(table));
          }
        });
      }
    }
  });
}

/** Each side opens a database, makes its views and reads the whole result. */
export default async function (folder: string): Promise<Figure[]> {
  const [played, runs] = [join(folder, "played"), join(folder, "runs")];
  await study(STUDY, { runs: played });
  await multiply(played, runs);
  const files = await exportTables({ runs, format: "parquet", out: join(folder, "export") });
  const turns = files.find(({ table }) => table === "turns")?.rows ?? 0;
  if (turns < TURNS) throw new Error(`The runs have only ${turns} turns.`);

  const onExport = (sql: string): Promise<number> =>
    withDuckDb(join(folder, "spill"), async (db) => {
      for (const { table, path } of files)
        await db.run(`CREATE VIEW ${sqlName(table)} AS ${fromParquet([path])}`);
      return (await db.runAndReadAll(sql)).getRowObjectsJson().length;
    });
  const figures: Figure[] = [];
  for (const { name, sql } of namedQueries()) {
    if ((await query(name, { runs })).rows.length !== (await onExport(sql)))
      throw new Error(`${name} differs.`);
    const [ours, plain] = await medians(
      REPEATS,
      () => query(name, { runs }),
      () => onExport(sql),
    );
    figures.push({
      name: `${name} on ${(turns / 1e6).toFixed(1)}M turns, over one file a table`,
      measured: ours / plain,
      unit: "×",
      reference: `${Math.round(ours)} ms and ${Math.round(plain)} ms`,
      target: { under: 3 },
    });
  }
  return figures;
}
