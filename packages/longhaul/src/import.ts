import { basename } from "node:path";
import { groupBy, plural, text } from "@longhaul/core";
import type { ImportedBundle } from "@longhaul/interchange";
import * as runtime from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { blame } from "./blame.ts";
import { hostFor, type Options } from "./host.ts";
import { DEFAULT_RUNS, type RunsOptions, warnOf } from "./options.ts";

export interface ImportOptions
  extends Omit<Options, "onRecord" | "signal">,
    Omit<runtime.Importing, "file"> {}

export interface Imported {
  readonly format: "messages" | "inspect";
  readonly runs: ReadonlyArray<runtime.ImportedRun>;
  /** The places of the conversations in which the model never replies. */
  readonly skipped: ReadonlyArray<string>;
}

const importFields = {
  id: Schema.UndefinedOr(Schema.String),
  model: Schema.UndefinedOr(text(200).check(Schema.isMinLength(1))),
};
const MOST_NAMED = 5;
const MOST_WARNINGS = 20;

/**
 * Makes a run without a world of each conversation in a transcript of another harness. Rejects with
 * `BadInput`, before anything is written, when the file cannot be read or an id is taken.
 */
export async function importTranscript(file: string, options: ImportOptions = {}): Promise<Imported> {
  const chosen = runtime.decode(importFields, { id: options.id, model: options.model }, { noun: "option" });
  const { readTranscripts } = await import("@longhaul/interchange/transcripts");
  const { format, conversations, skipped } = await readTranscripts(file).catch(blame(file));
  const host = await hostFor(options);
  const runs = await runtime.importRuns(conversations, { ...chosen, file: basename(file) }, host);

  const imported = { format, runs, skipped };
  // Not through the host, which takes warnings that open alike for one.
  const { warn = (message) => process.emitWarning(message) } = options;
  for (const warning of warningsOf(imported)) warn(warning);
  return imported;
}

/**
 * Takes in the runs and studies of a bundle, passing over those that are there already. Rejects with
 * `BadInput`, with nothing changed, when it is damaged or another run has one of its ids.
 */
export async function importBundle(file: string, options: RunsOptions = {}): Promise<ImportedBundle> {
  const interchange = await import("@longhaul/interchange");
  const { runs = DEFAULT_RUNS } = options;
  return interchange.importBundle(file, { runs, warn: warnOf(options) }).catch(blame(file));
}

function warningsOf({ runs, skipped }: Imported): string[] {
  const old = runs.flatMap(({ id, isNew }) => (isNew ? [] : id));
  const told = runs.flatMap(({ id, isNew, warnings }) =>
    (isNew ? warnings : []).map((warning) => ({ id, warning })),
  );
  const different = [...groupBy(told, ({ warning }) => warning)].map(([warning, alike]) =>
    runs.length === 1
      ? warning
      : `${warning} In ${alike.length === 1 ? alike[0]?.id : plural(alike.length, "run")}.`,
  );
  const untold = different.splice(MOST_WARNINGS).length;
  return [
    old.length > 0 && `Imported before, and left unchanged: ${some(old)}.`,
    skipped.length > 0 &&
      `Skipped ${plural(skipped.length, "conversation")} without a reply: ${some(skipped)}.`,
    ...different,
    untold > 0 && `The column runs.warnings has ${untold} more.`,
  ].filter((warning) => warning !== false);
}

function some(names: ReadonlyArray<string>): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join("; ") + more;
}
