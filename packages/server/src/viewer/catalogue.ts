import { setTimeout as sleep } from "node:timers/promises";
import { rowsOf, stampOfRun } from "@longhaul/analysis";
import { type Json, messageOf } from "@longhaul/core";
import { isOutside, listRuns, type RunConfig, type RunFolder } from "@longhaul/runtime";
import type { RunList, RunRow } from "./shapes.ts";
import { Draft, shelved } from "./shelf.ts";

type Row = Readonly<Record<string, Json | undefined>>;

/** How long a listing waits for runs that have not been read. */
const PATIENCE_MS = 400;

export function rowOf(id: string, run: Row = {}, episodes: ReadonlyArray<Row> = []): RunRow {
  const column = <Type>(name: string): Type | null => (run[name] ?? null) as Type | null;
  const config = column<RunConfig>("config");
  const models = [config?.model, ...(config?.seats ?? []).map(({ model }) => model)];
  const hasPlayer = config?.overseer !== undefined || models.some((model) => isOutside(model ?? ""));
  return {
    id,
    status: column("status") ?? "damaged",
    endReason: column("end_reason"),
    study: column("study"),
    arm: column("arm"),
    environment: column("environment"),
    model: column("model"),
    scripted: run.scripted === true,
    censored: run.censored === true,
    seed: column("seed"),
    score: column("score"),
    currency: column("currency") ?? "USD",
    days: column("days"),
    turns: column("turns"),
    costUsd: column("cost_usd"),
    parent: column("parent_run_id"),
    forkTurn: column("fork_turn"),
    startedAt: column("started_at"),
    meltdown: (episodes.find(({ meltdown }) => meltdown)?.onset_turn ?? null) as number | null,
    isPlayable: hasPlayer && run.status !== "finished",
  };
}

/** The rows of all runs. It reads them in the background, so that a thousand new ones hold up no page. */
export class Catalogue {
  readonly #runsDir: string;
  readonly #known = new Map<string, { readonly stamp: string; readonly row: RunRow }>();
  #reading: Promise<void> | undefined;

  constructor(runsDir: string) {
    this.#runsDir = runsDir;
  }

  async list(): Promise<RunList> {
    const folders = listRuns(this.#runsDir);
    this.#reading ??= this.#readAll(folders).finally(() => (this.#reading = undefined));
    await Promise.race([this.#reading, sleep(PATIENCE_MS, undefined, { ref: false })]);
    const runs = folders.flatMap(({ id }) => this.#known.get(id)?.row ?? []);
    return { runs, pending: folders.length - runs.length };
  }

  async #readAll(folders: ReadonlyArray<RunFolder>): Promise<void> {
    for (const run of folders.toSorted(
      (a, b) => Number(this.#known.has(a.id)) - Number(this.#known.has(b.id)),
    )) {
      let stamp = "";
      try {
        stamp = stampOfRun(run);
        if (this.#known.get(run.id)?.stamp !== stamp)
          this.#known.set(run.id, { stamp, row: await readRow(run, stamp) });
      } catch (cause) {
        this.#known.set(run.id, { stamp, row: rowOf(run.id, { end_reason: messageOf(cause) }) });
      }
    }
  }
}

async function readRow(run: RunFolder, stamp: string): Promise<RunRow> {
  const kept = shelved(run, "row", stamp)?.get<RunRow>("row");
  if (kept) return kept;
  const { runs, episodes } = await rowsOf(run, ["runs", "episodes"]);
  const [row, draft] = [rowOf(run.id, runs[0], episodes), new Draft()];
  draft.set("row", row);
  if (row.status === "finished") draft.shelve(run, "row", stamp);
  return row;
}
