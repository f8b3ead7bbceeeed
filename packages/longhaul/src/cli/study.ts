import { formatMoney, plural, toMinor } from "@longhaul/core";
import type { ArmResult, Estimate, Forecast, StudyResult } from "@longhaul/studies";
import { forecastStudy, study } from "../studies.ts";
import { columns, EXIT, print, printJson, say } from "./output.ts";
import { compact, costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { parseSets } from "./set.ts";
import { commandLine } from "./summary.ts";
import { watch } from "./watch.ts";

interface StudyFlags {
  readonly source: string;
  readonly models: ReadonlyArray<string>;
  readonly set: ReadonlyArray<string>;
  readonly jobs: number | undefined;
  readonly inFlight: number | undefined;
  readonly dryRun: boolean;
  readonly allowChangedPlugins: boolean;
}

const MOST_PROBLEMS_SHOWN = 5;
const FEW_SEEDS = 10;

export async function studyCommand(
  { source, set, dryRun, ...flags }: StudyFlags,
  shared: Shared,
): Promise<void> {
  const given = { ...flags, changes: Object.fromEntries(parseSets(set)) };
  if (dryRun) {
    const forecast = await forecastStudy(source, { ...shared, ...given });
    return shared.json ? printJson(forecast) : print(describeForecast(forecast));
  }

  const result = await watch(shared, (options, progress) =>
    study(source, {
      ...options,
      ...given,
      onProgress: ({ name, runs, done, playing, spentUsd, secondsLeft }) =>
        progress.show(
          () =>
            `${name}: ${done} of ${runs} runs done, ${playing} playing, ${costText(spentUsd)} spent${secondsLeft === null ? "" : `, about ${durationOf(secondsLeft)} left`}`,
        ),
    }),
  );
  process.exitCode =
    result.stoppedBy === "interrupt"
      ? EXIT.interrupted
      : { finished: EXIT.done, paused: EXIT.paused, failed: EXIT.failed }[result.status];
  const troubled = result.runs.filter(({ status }) => status === "paused" || status === "failed");
  for (const { id, status, endReason } of troubled.slice(0, MOST_PROBLEMS_SHOWN))
    say(`Run ${id} ${status}: ${endReason}`);
  if (troubled.length > MOST_PROBLEMS_SHOWN) say(`And ${troubled.length - MOST_PROBLEMS_SHOWN} more.`);
  return shared.json ? printJson(result) : print(describeResult(result, shared));
}

function durationOf(seconds: number): string {
  return seconds < 90
    ? `${Math.ceil(seconds)} s`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;
}

function describeForecast({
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

function describeResult(result: StudyResult, shared: Shared): string {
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
