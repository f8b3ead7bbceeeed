import type { RunSummary } from "@longhaul/journal";
import { parseSets } from "@longhaul/runtime";
import { collectGarbageSooner } from "@longhaul/studies";
import { forecastStudy, study } from "../studies.ts";
import { EXIT, print, printJson, say } from "./output.ts";
import { costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { describeForecast, describeResult } from "./study-summary.ts";
import { exitCodeOf } from "./summary.ts";
import { watch } from "./watch.ts";

interface StudyFlags {
  readonly source: string;
  readonly models: ReadonlyArray<string>;
  readonly set: ReadonlyArray<string>;
  readonly jobs: number | undefined;
  readonly inFlight: number | undefined;
  readonly queue: string | undefined;
  readonly dryRun: boolean;
  readonly allowChangedPlugins: boolean;
}

const MOST_PROBLEMS_SHOWN = 5;

export async function studyCommand(
  { source, set, dryRun, ...flags }: StudyFlags,
  shared: Shared,
): Promise<void> {
  const given = { ...flags, changes: Object.fromEntries(parseSets(set)) };
  if (dryRun) {
    const forecast = await forecastStudy(source, { ...shared, ...given });
    return shared.json ? printJson(forecast) : print(describeForecast(forecast));
  }

  collectGarbageSooner();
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
      : exitCodeOf({ status: result.status, endReason: null });
  const runs: ReadonlyArray<Pick<RunSummary, "id" | "status" | "endReason">> = result.runs;
  const troubled = runs.filter(({ status }) => status === "paused" || status === "failed");
  for (const { id, status, endReason } of troubled.slice(0, MOST_PROBLEMS_SHOWN))
    say(`Run ${id} ${status}: ${endReason}`);
  if (troubled.length > MOST_PROBLEMS_SHOWN) say(`And ${troubled.length - MOST_PROBLEMS_SHOWN} more.`);
  if (shared.json) return printJson(result);
  print(await describeResult(result, shared));
}

function durationOf(seconds: number): string {
  return seconds < 90
    ? `${Math.ceil(seconds)} s`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;
}
