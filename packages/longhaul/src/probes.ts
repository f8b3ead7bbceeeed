import { decimal, messageOf, sum } from "@longhaul/core";
import { Every, type Probed, type Probing, Purse, probeRun, probersOf } from "@longhaul/evaluation";
import { type Price, priceFields, type RunFolder, readHeader } from "@longhaul/journal";
import * as runtime from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { hostFor, type Options } from "./host.ts";

export interface ProbeOptions extends Omit<Options, "onRecord"> {
  /** `10d` is days. `50t`, or a bare number, is turns. */
  readonly every: string | number;
  /** The most that this call may spend. $5 when left out, and null for no limit. */
  readonly costUsd?: number | null | undefined;
  /** Asked in place of each run's own model. */
  readonly model?: string | undefined;
  /** In USD per million tokens, in place of the model's own. */
  readonly price?: Price | undefined;
  /** Told of each run as its probing starts. */
  readonly onRun?: (id: string) => void;
}

export interface ProbeResult {
  /** `failed` if a run of a study had to be left out. */
  readonly status: "finished" | "paused" | "failed";
  /** Why it paused or failed. */
  readonly endReason: string | null;
  /** Of these runs' probes, earlier ones included. Null if that of any is unknown. */
  readonly costUsd: number | null;
  readonly runs: ReadonlyArray<Probed>;
}

const probeFields = {
  every: Every,
  costUsd: Schema.optionalKey(Schema.NullOr(decimal(0, 1e9))),
  model: Schema.optionalKey(Schema.String),
  price: Schema.optionalKey(Schema.Struct(priceFields)),
};

/**
 * Asks the agent of a run, or of each run of a study, what it holds true at regular points, and scores
 * that in the table `probes`. The runs are only read, and no probe is made twice.
 */
export async function probe(run: string, options: ProbeOptions): Promise<ProbeResult> {
  const given = Object.entries(options).filter(([key, value]) => key in probeFields && value !== undefined);
  const { costUsd, ...chosen } = runtime.decode(probeFields, Object.fromEntries(given), { noun: "option" });
  const host = await hostFor(options);
  const folders = await (await import("@longhaul/analysis")).selectRuns(host.runsDir, run);
  const probing = { ...chosen, purse: new Purse(host, costUsd) };
  if (folders[0]?.id === run) return resultOf([await probeRun(folders[0], probing, host)]);

  // Before anything is paid for. A damaged run is reported when its turn comes.
  for (const folder of folders) {
    const header = await readHeader(folder).catch(() => undefined);
    if (header) probersOf(header.config, probing, host);
  }
  return probeEach(folders, probing, host, options.onRun);
}

/** One after another. A run that cannot be probed does not stop the others, but a pause does. */
export async function probeEach(
  folders: ReadonlyArray<RunFolder>,
  probing: Probing,
  host: runtime.Host,
  onRun?: ProbeOptions["onRun"],
): Promise<ProbeResult> {
  const runs: Probed[] = [];
  let fault: string | undefined;
  for (const folder of folders) {
    onRun?.(folder.id);
    try {
      runs.push(await probeRun(folder, probing, host));
    } catch (cause) {
      fault = `Could not probe run "${folder.id}". ${messageOf(cause)}`;
      host.warn?.(fault);
    }
    if (runs.at(-1)?.pausedBy) break;
  }
  return resultOf(runs, fault);
}

function resultOf(runs: ReadonlyArray<Probed>, fault?: string): ProbeResult {
  const pausedBy = runs.at(-1)?.pausedBy ?? null;
  return {
    status: pausedBy === null ? (fault === undefined ? "finished" : "failed") : "paused",
    endReason: pausedBy ?? fault ?? null,
    costUsd: runs.some(({ costUsd }) => costUsd === null) ? null : sum(runs, ({ costUsd }) => costUsd ?? 0),
    runs,
  };
}
