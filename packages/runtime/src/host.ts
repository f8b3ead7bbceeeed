import type { Usage } from "@longhaul/core";
import type { JournalRecord, RunSummary } from "@longhaul/journal";
import type { CountTokens } from "./machine/pending-requests.ts";
import type { EncodedRecord } from "./machine/replay-log.ts";
import type { Registry } from "./registry.ts";

/** What the operations on runs are given by whoever assembles them. */
export interface Host {
  readonly runsDir: string;
  readonly registry: Registry;
  readonly countTokens: CountTokens;
  readonly version: string;
  /**
   * Gives a call's cost in USD, for a model whose price is published. Without this function, runs get no
   * default limit.
   */
  readonly listedCost?: ((model: string, usage: Usage) => number | undefined) | undefined;
  readonly signal?: AbortSignal | undefined;
  /** This is asked before each paid call. An answer of false pauses the run, as its own cost limit would. */
  readonly maySpend?: (() => boolean | Promise<boolean>) | undefined;
  /**
   * If this is given, it gets each new line in place of the run's folder. Nothing takes effect until it
   * resolves.
   */
  readonly relay?: ((entries: ReadonlyArray<EncodedRecord>) => Promise<void>) | undefined;
  readonly onRecord?: ((record: JournalRecord, summary: RunSummary) => void) | undefined;
  readonly warn?: ((message: string) => void) | undefined;
}
