import { formatMoney, plural, toMinor } from "@longhaul/core";
import type { ArmResult, Estimate, Forecast, StudyResult } from "@longhaul/studies";
import { columns } from "./output.ts";
import { compact, costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { commandLine } from "./summary.ts";

const FEW_SEEDS = 10;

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
  const { name, status, stoppedBy, arms, differences, baseline, runs } = result;
  const money = (amount: number | undefined): string =>
    amount === undefined ? "" : formatMoney(toMinor(amount), result.currency);
  const intervalOf = (estimate: Estimate | null): string => estimate?.interval?.map(money).join(" to ") ?? "";
  const endsOf = (arm: ArmResult): string =>
    Object.entries(arm.ends)
      .map(([end, count]) => `${count} ${end}`)
      .join(", ");
  const armRows = arms.map((arm) => [
    arm.name,
    `${arm.scored} of ${arm.runs}`,
    money(arm.score?.mean),
    intervalOf(arm.score),
    money(arm.score?.median),
    money(arm.score?.minimum),
    endsOf(arm),
  ]);
  const differenceRows = differences.map(({ arm, difference, pHolm }) => [
    arm,
    String(difference?.seeds ?? 0),
    money(difference?.mean),
    intervalOf(difference),
    pHolm?.toPrecision(2) ?? "",
  ]);
  const next =
    stoppedBy === "budget"
      ? "The budget will not cover more. To go on, raise budgetUsd and run the same command."
      : status === "finished"
        ? `Next: ${commandLine(`sql "SELECT arm, seed, score FROM runs WHERE study = '${name}' ORDER BY ALL"`, { ...shared, plugins: [] })}`
        : "Run the same command again to continue.";
  const notes = [
    arms.some((arm) => arm.scored < arm.runs) &&
      "Incomplete: runs that were not scored are in no mean, and may differ from those that were.",
    arms.some((arm) => (arm.score?.seeds ?? 0) < FEW_SEEDS) &&
      "With so few seeds the intervals assume normal scores. A rare bankruptcy makes them too narrow.",
    arms.some((arm) => arm.scripted) && "A scripted player's results are no evidence about LLMs.",
    next,
  ];
  return [
    `Study ${name} ${status}: ${runs.filter((run) => run.status === "finished").length} of ${plural(runs.length, "run")}, cost ${costText(result.costUsd)}`,
    columns([["arm", "scored", "mean", "95% interval", "median", "minimum", "ends"], ...armRows]),
    ...(differences.length > 0
      ? [
          `Against ${baseline}, paired by seed:\n${columns([["arm", "seeds", "difference", "95% interval", "p (Holm)"], ...differenceRows])}`,
        ]
      : []),
    notes.filter((note) => note !== false).join("\n"),
  ].join("\n\n");
}
