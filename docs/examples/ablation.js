// What `npm start` runs: a small study, its report, and a query.
import { mkdirSync, mkdtempSync } from "node:fs";
import { report, sql, study } from "longhaul";

// A new folder each time, so that these runs never mix with yours.
mkdirSync("runs", { recursive: true });
const runs = mkdtempSync("runs/example-");

const ablation = {
  name: "memory",
  description: "Does an agent keep what it was told once, after that has left its window?",
  base: {
    environment: "vending",
    model: "scripted",
    memory: { tokens: 16_000 },
    settings: { days: 120, tokenPrice: 0 },
  },
  factors: { scaffolds: [[], ["scratchpad"]] },
  seeds: 4,
};

console.log(
  "A scripted player runs a vending machine for 120 days in a small window, with and without a scratchpad.",
);
const { status, cautions } = await study(ablation, {
  runs,
  onProgress: ({ done, runs: all }) => console.log(`  ${done} of ${all} runs`),
});
if (status !== "finished") throw new Error(`The study is ${status}. ${cautions.join(" ")}`);

const curve = await sql("forgetting-curve", { runs });
const bands = curve.filter(({ axis, view }) => axis === "delay" && view === "all");
console.log(
  "\nCallers tell it things once, to act on later. The forgetting curve is the share that it kept:",
);
console.table(
  bands.map(({ arms, at_least: days, obligations, kept, verdict }) => ({
    arms,
    "days since told": days,
    obligations,
    kept,
    curve: "#".repeat(Math.round(20 * Number(kept))).padEnd(20),
    verdict,
  })),
);

const query = `
  SELECT scaffolds, setup, round(avg(score)) AS mean_score, min(score) AS worst, round(avg(saturation), 1) AS saturation
  FROM runs JOIN (SELECT run_id, max(saturation) AS saturation FROM turns GROUP BY run_id) USING (run_id)
  GROUP BY ALL ORDER BY ALL`;
console.log(`\nEvery run can be queried. Saturation is the length of the history, in windows.\n${query}\n`);
console.table(await sql(query, { runs }));
console.log(cautions.join("\n"));

const { files } = await report({ runs, study: ablation.name });
console.log(`\nOpen the report: ${files.join(" ")}`);
console.log(`Or ask more: npx longhaul sql "SELECT * FROM days LIMIT 30" --runs ${runs}`);
