import type { Json } from "@longhaul/core";
import * as runtime from "@longhaul/runtime";
import { hostFor, type Options } from "./host.ts";

/**
 * Starts a run and plays it until it finishes, pauses, fails or awaits an outside player. Rejects
 * with `BadInput`, before anything is written, when the configuration is wrong or the id is taken.
 */
export async function run(
  config: runtime.RunInput,
  options: Options & { readonly id?: string } = {},
): Promise<runtime.RunSummary> {
  return runtime.startRun(config, options.id, await hostFor(options));
}

/** Continues a run from its journal. New `limits` also reopen one that a limit ended. */
export async function resume(
  id: string,
  options: Options & Pick<runtime.RunInput, "limits"> = {},
): Promise<runtime.RunSummary> {
  return runtime.resumeRun(id, options, await hostFor(options));
}

/**
 * Plays on from a turn of a run, under the same or another configuration, as one new run for each
 * model and trial. The parent is only read.
 */
export async function fork(
  id: string,
  options: Options & runtime.ForkInput = {},
): Promise<runtime.RunSummary[]> {
  return runtime.forkRun(id, options, await hostFor(options));
}

export interface CallResult extends runtime.RunSummary {
  /** False when the call was refused. */
  readonly ok: boolean;
  /** What a model would have been told. */
  readonly result: string;
}

/** Plays one turn of a run whose model is `external`. Text is passed on as a model's raw arguments. */
export async function call(
  id: string,
  tool: string,
  args: string | Readonly<Record<string, Json>> = {},
  options: Options = {},
): Promise<CallResult> {
  let answer = { ok: false, result: "" };
  // The first reply to be journaled is this call. Other seats' players may follow it.
  let request: number | undefined;
  let seat: string | undefined;
  const onRecord: Options["onRecord"] = (record, summary) => {
    // The last message is the call's result, or the task of a sub-agent that the same player must now play.
    if (record.type === "turn" && record.request === request) ({ seat } = record);
    if (record.type === "reply") request ??= record.request;
    if (record.type === "message" && record.seat === seat)
      answer = { ok: record.message.role === "user" || record.message.ok, result: record.message.text };
    options.onRecord?.(record, summary);
  };
  const text = typeof args === "string" ? args : JSON.stringify(args);
  const summary = await runtime.callRun(id, tool, text, await hostFor({ ...options, onRecord }));
  return { ...summary, ...answer };
}

/** Replays a run and writes nothing. Rejects with a `JournalError` at the first line that differs. */
export async function checkRun(
  id: string,
  options: Options = {},
): Promise<runtime.RunSummary & { readonly lines: number }> {
  return runtime.checkRun(id, await hostFor(options));
}
