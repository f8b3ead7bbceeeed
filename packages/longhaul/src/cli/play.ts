import { BadInput, type Json, type ToolSpec } from "@longhaul/core";
import { findRun, type RecordOf, type RunInput, type RunSummary, readJournal } from "@longhaul/runtime";
import type { Options } from "../host.ts";
import { call, resume, run } from "../runs.ts";
import { EXIT, print, printJson, say } from "./output.ts";
import { Progress } from "./progress.ts";
import type { Shared } from "./root.ts";
import { applySets, sectionOfSets } from "./set.ts";
import { commandLine, describeRun, exitCodeOf } from "./summary.ts";

interface RunFlags {
  readonly environment: string;
  readonly model: string | undefined;
  readonly seed: number | undefined;
  readonly days: number | undefined;
  readonly id: string | undefined;
  readonly set: ReadonlyArray<string>;
}

export async function runCommand(
  { environment, model, seed, days, id, set }: RunFlags,
  shared: Shared,
): Promise<void> {
  const flagged = {
    environment,
    ...(model !== undefined && { model }),
    ...(seed !== undefined && { seed }),
    ...(days !== undefined && { settings: { days } }),
  };
  const config = applySets(flagged, set);
  if (config.model === undefined) {
    throw new BadInput({
      message:
        "Say who plays with --model. `--model scripted` needs no key, and `--model external` lets you play.",
    });
  }
  await close(
    await watch(shared, (options) => run(config as unknown as RunInput, { ...options, id })),
    shared,
  );
}

export async function resumeCommand(
  { id, set }: Pick<RunFlags, "set"> & { readonly id: string },
  shared: Shared,
): Promise<void> {
  const limits = sectionOfSets("limits", set, "A resume can change only");
  await close(
    await watch(shared, (options) => resume(id, { ...options, limits: limits as RunInput["limits"] })),
    shared,
  );
}

export async function callCommand(
  {
    id,
    tool,
    args = "{}",
  }: { readonly id: string; readonly tool: string; readonly args: string | undefined },
  shared: Shared,
): Promise<void> {
  const outcome = await watch(shared, (options) => call(id, tool, args, options));
  process.exitCode = exitCodeOf(outcome);
  if (shared.json) return printJson(outcome);
  print(outcome.result);
  if (outcome.status !== "running") print(`\n${describeRun(outcome, shared)}`);
}

/** Shows progress, and turns Ctrl-C into a pause. A second one leaves at once, which is also safe. */
async function watch<A>(shared: Shared, play: (options: Options) => Promise<A>): Promise<A> {
  const progress = new Progress();
  const stop = new AbortController();
  const interrupt = (): void => (stop.signal.aborted ? process.exit(EXIT.interrupted) : stop.abort());
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const warn = (message: string): void => {
    progress.clear();
    shared.warn(message);
  };
  try {
    return await play({
      ...shared,
      warn,
      signal: stop.signal,
      onRecord: (_, summary) => progress.show(summary),
    });
  } finally {
    progress.clear();
  }
}

async function close(summary: RunSummary, shared: Shared): Promise<void> {
  process.exitCode = exitCodeOf(summary);
  if (summary.status !== "running") {
    if (shared.json && summary.status !== "finished") say(describeRun(summary, shared));
    return shared.json ? printJson(summary) : print(describeRun(summary, shared));
  }
  const { briefing, tools, message } = await playerViewOf(summary.id, shared);
  if (shared.json) return printJson({ ...summary, briefing, tools, message });
  const next = commandLine(`call ${summary.id} TOOL '{"name": "value"}'`, shared);
  print([briefing, `Tools:\n${tools.map(signatureOf).join("\n")}`, message, `Next: ${next}`].join("\n\n"));
}

/** What an outside player needs to begin, or to come back. */
async function playerViewOf(
  id: string,
  { runs }: Shared,
): Promise<Pick<RecordOf<"agent">, "briefing" | "tools"> & { message: string }> {
  const view = { briefing: "", tools: [] as ReadonlyArray<ToolSpec>, message: "" };
  for await (const lines of readJournal(findRun(runs, id))) {
    for (const { record } of lines) {
      if (record.type === "agent") Object.assign(view, { briefing: record.briefing, tools: record.tools });
      if (record.type === "message") view.message = record.message.text;
    }
  }
  return view;
}

function signatureOf({ name, description, parameters }: ToolSpec): string {
  const required = (parameters.required ?? []) as ReadonlyArray<Json>;
  const shapes = Object.entries(
    parameters.properties as Record<string, { description?: string; enum?: string[] }>,
  );
  const notes = shapes.flatMap(([key, shape]) => {
    const note = shape.description ?? shape.enum?.join(" or ");
    return note === undefined ? [] : [`\n      ${key}: ${note}`];
  });
  return `  ${name}(${shapes.map(([key]) => (required.includes(key) ? key : `${key}?`)).join(", ")})\n    ${description}${notes.join("")}`;
}
