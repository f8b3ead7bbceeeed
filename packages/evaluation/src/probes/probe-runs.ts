import { checkOptions, decimal, messageOf, sum } from "@longhaul/core";
import { type Price, priceFields, type RunFolder, readHeader } from "@longhaul/journal";
import type { Host } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { CostBudget } from "../cost-budget.ts";
import { type ProbeContext, probeRun, probersOf, type RunProbeTotals } from "./probe-run.ts";
import { Every } from "./schedule.ts";

export interface ProbeRequest {
  /** How often to probe: `10d` counts days, and `50t` or a bare number counts turns. */
  readonly every: string | number;
  /** The most that this call may spend. It is $5 when left out, and null means no limit. */
  readonly costUsd?: number | null | undefined;
  /** A model to ask in place of each run's own. */
  readonly model?: string | undefined;
  /** The model's price in USD per million tokens, in place of its listed one. */
  readonly price?: Price | undefined;
  /** Called with each run's id as its probing starts. */
  readonly onRun?: (id: string) => void;
}

export interface ProbeResult {
  /** The status is `failed` if a run of a study had to be left out. */
  readonly status: "finished" | "paused" | "failed";
  /** Why the probing paused or failed. */
  readonly endReason: string | null;
  /** The cost of these runs' probes, earlier ones included. It is null if the cost of any is unknown. */
  readonly costUsd: number | null;
  readonly runs: ReadonlyArray<RunProbeTotals>;
}

const probeFields = {
  every: Every,
  costUsd: Schema.optionalKey(Schema.NullOr(decimal(0, 1e9))),
  model: Schema.optionalKey(Schema.String),
  price: Schema.optionalKey(Schema.Struct(priceFields)),
};

/** Probes the run of that name, or each run of the study of that name. */
export async function probeRuns(run: string, request: ProbeRequest, host: Host): Promise<ProbeResult> {
  const { costUsd, ...chosen } = checkOptions(probeFields, request);
  // The analysis is imported on use, so that playing a study's runs does not load DuckDB.
  const folders = await (await import("@longhaul/analysis")).selectRuns(host.runsDir, run);
  const probeContext = { ...chosen, budget: new CostBudget(host, costUsd) };
  if (folders[0]?.id === run) return resultOf([await probeRun(folders[0], probeContext, host)]);

  // Every run's model is checked before anything is paid for. A damaged run is reported when its turn comes.
  for (const folder of folders) {
    const header = await readHeader(folder).catch(() => undefined);
    if (header) probersOf(header.config, probeContext, host);
  }
  return probeEach(folders, probeContext, host, request.onRun);
}

/** Probes the runs one after another. A run that cannot be probed does not stop the others, but a pause does. */
export async function probeEach(
  folders: ReadonlyArray<RunFolder>,
  probeContext: ProbeContext,
  host: Host,
  onRun?: ProbeRequest["onRun"],
): Promise<ProbeResult> {
  const runs: RunProbeTotals[] = [];
  let fault: string | undefined;
  for (const folder of folders) {
    onRun?.(folder.id);
    try {
      runs.push(await probeRun(folder, probeContext, host));
    } catch (cause) {
      fault = `Could not probe run "${folder.id}". ${messageOf(cause)}`;
      host.warn?.(fault);
    }
    if (runs.at(-1)?.pausedBy) break;
  }
  return resultOf(runs, fault);
}

function resultOf(runs: ReadonlyArray<RunProbeTotals>, fault?: string): ProbeResult {
  const pausedBy = runs.at(-1)?.pausedBy ?? null;
  return {
    status: pausedBy === null ? (fault === undefined ? "finished" : "failed") : "paused",
    endReason: pausedBy ?? fault ?? null,
    costUsd: runs.some(({ costUsd }) => costUsd === null) ? null : sum(runs, ({ costUsd }) => costUsd ?? 0),
    runs,
  };
}
