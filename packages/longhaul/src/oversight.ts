import type { Detected, DetectRequest } from "@longhaul/analysis";
import * as runtime from "@longhaul/runtime";
import { hostFor, type Options } from "./host.ts";
import { DEFAULT_RUNS, type RunsOptions, warnOf } from "./options.ts";

export interface DetectOptions extends Pick<Options, "runs" | "plugins" | "warn">, DetectRequest {}

/** Runs today's detectors over stored runs. In the tables, their findings replace those in the journals. */
export async function detect(options: DetectOptions = {}): Promise<Detected[]> {
  const { detectInRuns } = await import("@longhaul/analysis");
  return detectInRuns(options, await hostFor(options));
}

/** Lists the tasks that await a person. */
export function tasks(options: RunsOptions = {}): Promise<runtime.Task[]> {
  return runtime.openTasks(options.runs ?? DEFAULT_RUNS, warnOf(options));
}

export interface AnswerOptions extends RunsOptions {
  /** A note that the agent will read. */
  readonly note?: string | undefined;
  /** In a live run, what really happened: a call's arguments, a delivery's units, or figures of the books. */
  readonly changes?: runtime.Changes | undefined;
}

/** Answers a task. A live run acts on the answer at once, and any other when it is resumed. */
export function decide(
  task: string,
  options: AnswerOptions & { readonly approved: boolean },
): Promise<runtime.Task> {
  const { runs = DEFAULT_RUNS, approved, note = "", changes = {} } = options;
  return runtime.decideTask(runs, task, { approved, note, changes });
}

/** Sets a live run's books to what a person has found. What the books cannot take comes back as a task. */
export function correct(
  run: string,
  { runs = DEFAULT_RUNS, note = "", changes = {} }: AnswerOptions,
): Promise<void> {
  return runtime.correctRun(runs, run, { note, changes });
}
