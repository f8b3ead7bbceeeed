/** Gives a study's mid-run starts to games, which belong to no study. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BadInput, type Json } from "@longhaul/core";
import type { RunConfig } from "@longhaul/journal";
import { type FirstMove, type Host, type MidRunStarts, startingPoint } from "@longhaul/runtime";
import { hashOf } from "./hash.ts";
import type { Origin } from "./plan.ts";
import { originOf, withOpening } from "./reference.ts";
import { armConfigOf } from "./start.ts";

export { STANDARD_SEEDS } from "./standard/protocols.ts";

type RunSetup = Parameters<MidRunStarts["begin"]>[0];

/** The ids of the games' stored warm-ups begin with this, where those of a study begin with its name. */
const NAME = "game";
/** Each start that is kept takes about as much memory as a run. */
const MOST_KEPT = 64;

interface Kept {
  readonly start: Promise<() => Promise<FirstMove>>;
  /** A temporary folder, which holds the warm-up. */
  readonly folder: string;
  users: number;
}

/** Warm-ups are played one at a time. Together they would be no quicker, and two alike would both be stored. */
let warmUps: Promise<unknown> = Promise.resolve();

function inTurn<A>(play: () => Promise<A>): Promise<A> {
  const played = warmUps.then(play);
  warmUps = played.catch(() => {});
  return played;
}

/** A changed plugin may play another warm-up, so its games do not share those that were stored before. */
function nameFor({ registry }: Host): string {
  const hashes = registry.plugins.flatMap(({ hash }) => hash ?? []);
  return hashes.length === 0 ? NAME : `${NAME}-${hashOf(hashes.join())}`;
}

/** Keeps the latest starts of games without a journal, so that the next game from the same one is cheap. */
export class Starts implements MidRunStarts {
  readonly #host: Host;
  /** The starts by their configurations, with the one that was used longest ago first. */
  readonly #kept = new Map<string, Kept>();
  #mostKept = MOST_KEPT;

  constructor(host: Host) {
    this.#host = host;
  }

  async configOf(input: object): Promise<RunConfig> {
    return (await armConfigOf(input as Record<string, Json>, this.#host, undefined)).config;
  }

  originOf(config: RunConfig): Promise<Origin> {
    const find = (): Promise<Origin | undefined> =>
      withOpening({ study: nameFor(this.#host), config, keeps: true }, this.#host, originOf);
    // If another process has stored the same warm-up meanwhile, the first try fails and the second finds that one.
    return this.#inTurn(() => find().catch(find)) as Promise<Origin>;
  }

  async begin(setup: RunSetup): Promise<FirstMove> {
    const key = JSON.stringify(setup.config);
    const kept = this.#kept.get(key) ?? this.#prepare(setup);
    this.#kept.delete(key);
    this.#kept.set(key, kept);
    kept.users++;
    try {
      return await (await kept.start)();
    } catch (cause) {
      // The cause may pass, as a full disk does, so the next game tries afresh.
      if (kept.users === 1) this.#forget(key, kept);
      throw cause;
    } finally {
      kept.users--;
      this.#forgetOldest();
    }
  }

  /** Removes the temporary folders. One that is in use goes once its game has begun. */
  close(): void {
    this.#mostKept = 0;
    this.#forgetOldest();
  }

  #prepare(setup: RunSetup): Kept {
    const { config } = setup;
    const folder = mkdtempSync(join(tmpdir(), "longhaul-start-"));
    const host = config.handover?.run === undefined ? { ...this.#host, runsDir: folder } : this.#host;
    const start = this.#inTurn(async () => {
      const { parent } = await withOpening({ study: NAME, config, keeps: true }, host, async (each) => each);
      const copy = await startingPoint(setup, parent, host);
      return async () => ({ ...(await copy()), parent });
    });
    return { start, folder, users: 0 };
  }

  #inTurn<A>(play: () => Promise<A>): Promise<A> {
    return inTurn(() => {
      if (this.#host.signal?.aborted) throw new BadInput({ message: "The start was interrupted." });
      return play();
    });
  }

  #forgetOldest(): void {
    for (const [key, kept] of this.#kept)
      if (this.#kept.size > this.#mostKept && kept.users === 0) this.#forget(key, kept);
  }

  #forget(key: string, { folder }: Kept): void {
    this.#kept.delete(key);
    rmSync(folder, { recursive: true, force: true });
  }
}
