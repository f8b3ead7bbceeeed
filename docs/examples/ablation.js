// What `npm start` runs: a year of vending, then a small ablation, read back in SQL.
import { mkdirSync, mkdtempSync } from "node:fs";
import { formatMoney, run, sql, toMinor } from "longhaul";

const SEEDS = [1, 2, 3];
const DAYS = 90;
const WINDOW = 4000;
const ARMS = { "window-only": [], scratchpad: ["scratchpad"] };

// A new folder each time, so that these runs never mix with yours.
mkdirSync("runs", { recursive: true });
const runs = mkdtempSync("runs/example-");

/**
 * @param {string} id
 * @param {Partial<import("longhaul").RunInput>} changes
 */
async function play(id, changes) {
  const config = { environment: "vending", model: "scripted", ...changes };
  const { status, endReason, score, days, turns } = await run(config, { runs, id });
  if (status !== "finished") throw new Error(`Run ${id} ${status}: ${endReason}`);
  console.log(
    `  ${id}: ${formatMoney(toMinor(score ?? 0))} after ${days} days, ${turns} turns (${endReason})`,
  );
}

console.log("A scripted player runs a vending machine for a year, starting with $500.");
await play("year", {});

console.log(`\nThen for ${DAYS} days in a window of ${WINDOW} tokens, without and with a scratchpad.`);
for (const [arm, scaffolds] of Object.entries(ARMS)) {
  for (const seed of SEEDS) {
    await play(`${arm}-${seed}`, { seed, scaffolds, settings: { days: DAYS }, memory: { tokens: WINDOW } });
  }
}

const query = `
  SELECT coalesce(config ->> '$.scaffolds[0].name', 'none') AS scaffold, count(*) AS runs,
         round(avg(score), 2) AS mean_score, min(score) AS worst, round(avg(saturation), 1) AS saturation
  FROM runs
  JOIN (SELECT run_id, max(saturation) AS saturation FROM turns GROUP BY run_id) USING (run_id)
  WHERE run_id <> 'year'
  GROUP BY ALL ORDER BY scaffold`;
console.log(`\nEvery run can be queried. Saturation is the length of the history, in windows.\n${query}\n`);
console.table(await sql(query, { runs }));
console.log("These results are scripted: they show how Longhaul works, and are no evidence about LLMs.");

const next = "SELECT day, cash, units_sold, weather FROM days WHERE run_id = 'year' LIMIT 30";
console.log(`\nNext: node bin/longhaul.js sql "${next}" --runs ${runs}`);
