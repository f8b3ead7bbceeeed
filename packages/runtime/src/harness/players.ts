import { messageOf, Unavailable } from "@longhaul/core";
import { MAIN, type RecordOf, type RunFolder } from "@longhaul/journal";
import * as Effect from "effect/Effect";
import type { Host } from "../host.ts";
import type { FetchContext } from "../inputs.ts";
import type { Awaited } from "../machine/pending-requests.ts";
import type { Run } from "../machine/run.ts";
import { relayedModels, runnerOf } from "./check.ts";
import type { HarnessPlayer, SeatHarness } from "./contract.ts";
import { allowed } from "./permission.ts";

/** The harnesses of a run that is being driven. Each takes its seat when it is first to move. */
export class HarnessPlayers {
  readonly #run: Run;
  readonly #runFolder: RunFolder;
  readonly #host: Host;
  readonly #players = new Map<string, Promise<HarnessPlayer>>();

  constructor(run: Run, runFolder: RunFolder, host: Host) {
    this.#run = run;
    this.#runFolder = runFolder;
    this.#host = host;
  }

  /** Gets a harness's move, if that is what is awaited. It is undefined for all that Longhaul asks of a model itself. */
  moveFor(
    awaited: Awaited,
    { note, mayRetry, warn }: FetchContext,
  ): Effect.Effect<RecordOf<"reply">, Unavailable> | undefined {
    if (awaited.to !== "model") return undefined;
    const { id, seat, model } = awaited;
    const harness = this.#run.setup.seats.get(seat)?.harness;
    const asked = this.#run.reader.openRequests.get(id)?.record;
    if (!harness || asked?.type !== "request" || asked.agent !== MAIN) return undefined;
    const player = this.#players.get(seat) ?? this.#open(seat, model, harness);
    this.#players.set(seat, player);
    const move = { id, request: awaited.request(), trims: asked.trims, note, maySpend: mayRetry, warn };
    return Effect.tryPromise({
      try: async () => (await player).move(move),
      catch: (cause) => new Unavailable({ message: messageOf(cause) }),
    });
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#players.values()].map(async (player) => (await player).close()));
  }

  async #open(seat: string, model: string, harness: SeatHarness): Promise<HarnessPlayer> {
    const { registry, version, countTokens } = this.#host;
    return runnerOf(registry).open({
      name: seat,
      harness: allowed(harness, registry),
      models: relayedModels(model, harness, registry),
      agent: this.#run.reader.agentOf({ seat, agent: MAIN }),
      config: this.#run.setup.config,
      runFolder: this.#runFolder,
      version,
      countTokens,
    });
  }
}
