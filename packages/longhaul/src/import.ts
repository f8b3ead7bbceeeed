import { rethrowWithPath } from "@longhaul/core";
import type { ImportedBundle } from "@longhaul/interchange";
import type { Imported, TranscriptRequest } from "@longhaul/interchange/transcripts";
import { hostFor, type Options } from "./host.ts";
import { DEFAULT_RUNS, type RunsOptions, warnOf } from "./options.ts";

export interface ImportOptions extends Omit<Options, "onRecord" | "signal">, TranscriptRequest {}

/**
 * Makes a run without a world of each conversation in a transcript of another harness. Rejects with
 * `BadInput`, before anything is written, when the file cannot be read or an id is taken.
 */
export async function importTranscript(file: string, options: ImportOptions = {}): Promise<Imported> {
  const transcripts = await import("@longhaul/interchange/transcripts");
  const { warn = (message) => process.emitWarning(message) } = options;
  return transcripts.importTranscript(file, options, await hostFor(options), warn);
}

/**
 * Takes in the runs and studies of a bundle, passing over those that are there already. Rejects with
 * `BadInput`, with nothing changed, when it is damaged or another run has one of its ids.
 */
export async function importBundle(file: string, options: RunsOptions = {}): Promise<ImportedBundle> {
  const interchange = await import("@longhaul/interchange");
  const { runs = DEFAULT_RUNS } = options;
  return interchange.importBundle(file, { runs, warn: warnOf(options) }).catch(rethrowWithPath(file));
}
