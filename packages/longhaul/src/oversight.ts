import { messageOf } from "@longhaul/core";
import { type Meltdown, meltdownFields } from "@longhaul/journal";
import * as runtime from "@longhaul/runtime";
import { hostFor, type Options } from "./host.ts";
import { DEFAULT_RUNS, type RunsOptions, warnOf } from "./options.ts";

export interface DetectOptions extends Pick<Options, "runs" | "plugins" | "warn"> {
  /** A run or a study. All runs when left out. */
  readonly run?: string | undefined;
  /** In place of each run's own. */
  readonly meltdown?: Meltdown | undefined;
}

export interface Detected {
  readonly id: string;
  /** How many there are of each kind that was found. */
  readonly findings: Readonly<Record<string, number>>;
}

/** Runs today's detectors over stored runs. In the tables, their findings replace those in the journals. */
export async function detect(options: DetectOptions = {}): Promise<Detected[]> {
  const meltdown = runtime.decode(meltdownFields, options.meltdown ?? {}, {
    noun: "setting",
    prefix: "meltdown.",
  });
  const { runsDir, registry, warn } = await hostFor(options);
  const detected: Detected[] = [];
  for (const folder of await (await import("@longhaul/analysis")).selectRuns(runsDir, options.run)) {
    try {
      const findings: Record<string, number> = {};
      for (const record of (await runtime.reviewRun(folder, registry.detectors.all, meltdown)).observations) {
        if (record.type === "finding") findings[record.kind] = (findings[record.kind] ?? 0) + 1;
        else if (record.faults) warn?.(runtime.fallbackIn(record) as string);
      }
      detected.push({ id: folder.id, findings });
    } catch (cause) {
      if (folder.id === options.run) throw cause;
      warn?.(`Left out run "${folder.id}". ${messageOf(cause)}`);
    }
  }
  return detected;
}

/** What awaits a person. */
export function tasks(options: RunsOptions = {}): Promise<runtime.Task[]> {
  return runtime.openTasks(options.runs ?? DEFAULT_RUNS, warnOf(options));
}

export interface WordOptions extends RunsOptions {
  /** For the agent. */
  readonly note?: string | undefined;
  /** In a live run, what really happened: a call's arguments, a delivery's units, or figures of the books. */
  readonly changes?: runtime.Changes | undefined;
}

/** Answers a task. A live run acts on the answer at once, and any other when it is resumed. */
export function decide(
  task: string,
  options: WordOptions & { readonly approved: boolean },
): Promise<runtime.Task> {
  const { runs = DEFAULT_RUNS, approved, note = "", changes = {} } = options;
  return runtime.decideTask(runs, task, { approved, note, changes });
}

/** Sets a live run's books to what a person has found. What the books cannot take comes back as a task. */
export function correct(
  run: string,
  { runs = DEFAULT_RUNS, note = "", changes = {} }: WordOptions,
): Promise<void> {
  return runtime.correctRun(runs, run, { note, changes });
}
