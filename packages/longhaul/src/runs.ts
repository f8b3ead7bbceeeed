import { BadInput, type Json, type Part } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import * as runtime from "@longhaul/runtime";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { hostFor, type Options } from "./host.ts";

/**
 * Starts a run and plays it until it finishes, pauses, fails or awaits an outside player. Rejects
 * with `BadInput`, before anything is written, when the configuration is wrong or the id is taken.
 */
export async function run(
  config: runtime.RunInput,
  options: Options & { readonly id?: string } = {},
): Promise<RunSummary> {
  const host = await hostFor(options);
  runtime.allowHarnessesIn(config, host.registry);
  return runtime.startRun(config, options.id, host);
}

/** Continues a run from its journal. New `limits` also reopen one that a limit ended. */
export async function resume(
  id: string,
  options: Options & Pick<runtime.RunInput, "limits"> = {},
): Promise<RunSummary> {
  return runtime.resumeRun(id, options, await hostFor(options));
}

/**
 * Plays on from a turn of a run, under the same or another configuration, as one new run for each
 * model and trial. The parent is only read.
 */
export async function fork(id: string, options: Options & runtime.ForkInput = {}): Promise<RunSummary[]> {
  const host = await hostFor(options);
  runtime.allowHarnessesIn(options.changes, host.registry);
  return runtime.forkRun(id, options, host);
}

export interface CallResult extends RunSummary {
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
  const written = typeof args === "string" ? args : JSON.stringify(args);
  const parts: Part[] = [
    tool === runtime.REPLY_TOOL
      ? { type: "text", text: textIn(written) }
      : { type: "call", id: "", tool, arguments: written },
  ];
  const session = new runtime.Session(id, await hostFor(options));
  const { endReason } = await session.summary();
  const unmade = endReason === runtime.AWAITS_PERSON ? await catchUp(session) : undefined;
  if (unmade) return unmade;
  const { summary, heard, moves } = await session.reply(parts);
  const question = moves.find(({ tools }) => tools.length === 0);
  // The result may be followed by a hook's message. In its place may come the task of a sub-agent that the player must play.
  const own = heard.findLast(({ role }) => role === "tool");
  const texts = [
    ...heard.slice(own ? heard.indexOf(own) : 0).map(({ text }) => text),
    question ? runtime.questionIn(question) : "",
  ];
  const ok =
    own?.role === "tool" ? own.ok : heard.length > 0 || question !== undefined || tool === runtime.REPLY_TOOL;
  return { ...summary, ok, result: texts.filter((text) => text !== "").join("\n\n") };
}

function textIn(written: string): string {
  const reply = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Struct({ text: Schema.String })))(
    written,
  );
  if (Option.isSome(reply)) return reply.value.text;
  throw new BadInput({ message: `${runtime.REPLY_TOOL} takes {"text": "…"}.` });
}

/** Acts on a person's answer. A call made before seeing what came of it could send a payment twice. */
async function catchUp(session: runtime.Session): Promise<CallResult | undefined> {
  let hasMoved = false;
  const { summary, moves, views } = await session.continue(undefined, () => (hasMoved = true));
  if (!hasMoved) return undefined;
  const news = views.get(moves[0]?.seat ?? "")?.heard.map(({ text }) => text) ?? [];
  const preface = "This call was not made, because the run first had to act on a person's answer.";
  return { ...summary, ok: false, result: [preface, ...news].join("\n\n") };
}

/** Replays a run and writes nothing. Rejects with a `JournalError` at the first line that differs. */
export async function checkRun(
  id: string,
  options: Options = {},
): Promise<RunSummary & { readonly lines: number }> {
  return runtime.checkRun(id, await hostFor(options));
}
