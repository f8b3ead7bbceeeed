import { comparisonTables, type ReportTable, resultsTable } from "@longhaul/analysis";
import { plural, sum } from "@longhaul/core";
import type { Forecast, StudyResult } from "@longhaul/studies";
import { columns } from "./output.ts";
import { compact, costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { commandLine } from "./summary.ts";

export function describeForecast({
  name,
  arms,
  seeds,
  runs,
  finished,
  spentUsd,
  tokens,
  costUsd,
  affordableSeeds,
  assumptions,
}: Forecast): string {
  const rows = arms.map((arm) => [
    arm.name,
    compact(arm.tokens),
    costText(arm.costUsd),
    arm.basis === 0 ? "assumed" : plural(arm.basis, "run"),
  ]);
  return [
    `Study ${name}: ${plural(arms.length, "arm")}, ${plural(seeds, "seed")}, ${plural(runs, "run")}, of which ${finished} finished for ${costText(spentUsd)}.`,
    columns([["arm", "tokens a run", "cost a run", "from"], ...rows]),
    `Still to come: ${compact(tokens)} tokens, cost ${costText(costUsd)}.${affordableSeeds === null ? "" : ` The budget covers ${plural(affordableSeeds, "seed")}.`}`,
    ...assumptions,
  ].join("\n\n");
}

export function describeResult(result: StudyResult, shared: Shared): string {
  const { name, status, stoppedBy, arms, runs, cautions } = result;
  const finished = runs.filter((run) => run.status === "finished").length;
  const next =
    stoppedBy === "budget"
      ? "The budget will not cover more. To go on, raise budgetUsd and run the same command."
      : status === "finished"
        ? `Next: ${commandLine(`report ${name}`, { ...shared, plugins: [] })}`
        : "Run the same command again to continue.";
  return [
    `Study ${name} ${status}: ${finished} of ${plural(
      sum(arms, (arm) => arm.runs),
      "run",
    )}, cost ${costText(result.costUsd)}`,
    ...[resultsTable(result), ...comparisonTables(result)].map(tableText),
    [...cautions, next].join("\n"),
  ].join("\n\n");
}

function tableText({ caption, columns: headings, cells }: ReportTable): string {
  return `${caption}\n${columns([headings.map(({ heading }) => heading), ...cells])}`;
}
