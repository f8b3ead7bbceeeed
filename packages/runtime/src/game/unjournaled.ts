/** Plays a run in memory alone, for a trainer that needs many episodes and no record of them. */
import type { Part } from "@longhaul/core";
import {
  FORMAT,
  type Header,
  isOutside,
  type JournalRecord,
  type Parent,
  RunTally,
  runFolder,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { advance, mark } from "../driver.ts";
import type { Host } from "../host.ts";
import { wallNow } from "../inputs.ts";
import type { EncodedRecord } from "../machine/replay-log.ts";
import { play } from "../play.ts";
import { type OpenRun } from "../restore.ts";
import { type Move, outsideReply, type SessionState, stateOf } from "../session.ts";
import type { Begun } from "../snapshots/starting-point.ts";
import type { GameSession } from "./game.ts";

/** A run that has made its first move, and the run that it has taken over, if any. */
export interface FirstMove extends Begun {
  readonly parent?: Pick<Parent, "id" | "turn" | "isHandover"> | undefined;
}

/** Its caller makes one call at a time. */
export class UnjournaledSession implements GameSession {
  readonly #open: OpenRun;
  readonly #host: Host;

  constructor(id: string, { run, records, parent }: FirstMove, host: Host) {
    const { config, environment } = run.setup;
    const header: Header = {
      type: "header",
      format: FORMAT,
      config,
      currency: environment.currency ?? "USD",
      longhaul: host.version,
      plugins: [],
      // Only a replay needs the parent's line and hash.
      ...(parent && { parent: { ...parent, days: run.day - 1, line: 0, hash: "" } }),
      wall: wallNow(),
    };
    this.#open = { folder: runFolder(host.runsDir, id), run, tally: new RunTally(id, header) };
    // The driver sends its lines to the relay, and so never touches the folder.
    this.#host = { ...host, relay: () => Promise.resolve() };
    for (const { record } of records) this.#see(record);
  }

  async continue(): Promise<SessionState> {
    const { status } = this.#open.tally.summary;
    if (status === "paused")
      await play(this.#open, this.#host, (driver) => Effect.as(mark(driver, "resumed"), true));
    else if (status === "running") await this.#playOn(Result.succeed([]));
    return stateOf(this.#open);
  }

  async reply(parts: ReadonlyArray<Part>, move: Move): Promise<SessionState> {
    const { input } = outsideReply(this.#open, parts, move, this.#host);
    this.#see(input);
    await this.#playOn(Result.try(() => this.#open.run.apply(input)));
    return stateOf(this.#open);
  }

  /** Takes in the records of a move, and fetches whatever else the run needs before the player's next. */
  async #playOn(move: Result.Result<ReadonlyArray<EncodedRecord>, unknown>): Promise<void> {
    const needsNoDriver =
      Result.isSuccess(move) &&
      !this.#host.signal?.aborted &&
      this.#open.run.awaiting.every((each) => each.to === "model" && isOutside(each.model));
    // Most steps need nothing fetched, and setting the driver up would take longer than they do.
    if (needsNoDriver) for (const { record } of move.success) this.#see(record);
    else await play(this.#open, this.#host, (driver) => advance(driver, move));
  }

  #see(record: JournalRecord): void {
    const { tally } = this.#open;
    tally.add(record);
    this.#host.onRecord?.(record, tally.summary);
  }
}
