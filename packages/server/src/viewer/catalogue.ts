import { correctionsOf, type Identity, identityOf, rowsOf, stampOfRun } from "@longhaul/analysis";
import { type Json, messageOf } from "@longhaul/core";
import { isOutside, listRuns, playerOf, type RunConfig, type RunFolder, readHeader } from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import { CacheFileBuilder, readCacheFile } from "./cache-file.ts";
import type { RunList, RunRow } from "./shapes.ts";

type Row = Readonly<Record<string, Json | undefined>>;

interface CatalogueEntry {
  readonly row: RunRow;
  /** A damaged run has no identity. */
  readonly identity?: Identity;
}

/** How long a listing waits for runs that have not been read. */
const LONGEST_WAIT_MS = 400;

export function rowOf(id: string, run: Row = {}, episodes: ReadonlyArray<Row> = []): RunRow {
  const column = <Type>(name: string): Type | null => (run[name] ?? null) as Type | null;
  const config = column<RunConfig>("config");
  const model = column<string>("model");
  const models = [config?.model, ...(config?.seats ?? []).map((seat) => seat.model)];
  const hasPlayer = config?.overseer !== undefined || models.some((each) => isOutside(each ?? ""));
  return {
    id,
    status: column("status") ?? "damaged",
    endReason: column("end_reason"),
    setup: column("setup"),
    study: column("study"),
    arm: column("arm"),
    environment: column("environment"),
    model: model && playerOf({ model, harness: column<string>("harness") ?? undefined }),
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
  readonly #known = new Map<string, CatalogueEntry & { readonly stamp: string }>();
  #reading: Fiber.Fiber<void> | undefined;

  constructor(runsDir: string) {
    this.#runsDir = runsDir;
  }

  async list(): Promise<RunList> {
    const folders = listRuns(this.#runsDir);
    // The reading goes on after the wait for it has timed out, and the next listing waits for the same fiber.
    this.#reading ??= Effect.runFork(
      Effect.promise(() => this.#readAll(folders).finally(() => (this.#reading = undefined))),
    );
    await Effect.runPromise(Effect.timeoutOption(Fiber.join(this.#reading), LONGEST_WAIT_MS));
    const entries = folders.flatMap(({ id }) => this.#known.get(id) ?? []);
    return { runs: corrected(entries), pending: folders.length - entries.length };
  }

  async #readAll(folders: ReadonlyArray<RunFolder>): Promise<void> {
    for (const run of folders.toSorted(
      (a, b) => Number(this.#known.has(a.id)) - Number(this.#known.has(b.id)),
    )) {
      let stamp = "";
      try {
        stamp = stampOfRun(run);
        if (this.#known.get(run.id)?.stamp !== stamp)
          this.#known.set(run.id, { stamp, ...(await readEntry(run, stamp)) });
      } catch (cause) {
        this.#known.set(run.id, { stamp, row: rowOf(run.id, { end_reason: messageOf(cause) }) });
      }
    }
  }
}

/**
 * Corrects the rows as the tables do: a copy is left out, a run that was set aside is in no study, and a
 * parent has its present id.
 */
function corrected(entries: ReadonlyArray<CatalogueEntry>): RunRow[] {
  const { copies, setAside, parents } = correctionsOf(entries.flatMap(({ identity }) => identity ?? []));
  return entries
    .filter(({ row }) => !copies.has(row.id))
    .map(({ row }) => ({
      ...row,
      ...(setAside.has(row.id) && { study: null, arm: null }),
      parent: parents.get(row.id) ?? row.parent,
    }));
}

async function readEntry(run: RunFolder, stamp: string): Promise<CatalogueEntry> {
  const kept = readCacheFile(run, "row", stamp)?.get<CatalogueEntry>("row");
  if (kept) return kept;
  const { runs, episodes } = await rowsOf(run, ["runs", "episodes"]);
  const row = rowOf(run.id, runs[0], episodes);
  const entry = { row, identity: identityOf({ folder: run, header: await readHeader(run) }, row) };
  const cacheFile = new CacheFileBuilder();
  cacheFile.set("row", entry);
  if (row.status === "finished") cacheFile.save(run, "row", stamp);
  return entry;
}
