/** Begins a server's episodes. The configuration is the server's alone, and a client chooses only the seed and the days. */
import { randomBytes, randomInt } from "node:crypto";
import { BadInput, type Environment, integer, sum, type ToolSpec, text, type ValuesOf } from "@longhaul/core";
import {
  endingLimits,
  findRun,
  isOutside,
  lastDayOf,
  modelsOf,
  type RunConfig,
  readHeader,
} from "@longhaul/journal";
import {
  decode,
  type GameInput,
  type GameOptions,
  type Host,
  needsOwnLoop,
  openGame,
  planGame,
  restoreSetup,
} from "@longhaul/runtime";
import { STANDARD_SEEDS, Starts } from "@longhaul/studies/starts";
import * as Schema from "effect/Schema";
import { Episode } from "./episode.ts";
import { ClientError } from "./errors.ts";
import { type OpenEnvOptions, optionFields } from "./options.ts";
import { ServerBudget } from "./spending.ts";

const USUAL_MOST_EPISODES = 512;
/** This bounds the memory of all open episodes together, as `MOST_CHARACTERS` does for each. */
const MOST_CHARACTERS_IN_ALL = 500_000_000;
/** A step is one call, and most calls take five minutes or more, so only an agent that is stuck makes this many in a day. */
const MOST_TURNS_A_DAY = 200;
const MOST_OPENING_QUESTIONS = 10;
const DAYS_IF_ENDLESS = 365;
/** Seeds are drawn from far above those that people write down for an evaluation. */
const DRAWN_SEEDS = [1_000_000, 2 ** 47] as const;

const optional = <S extends Schema.Top>(schema: S) => Schema.optionalKey(Schema.NullOr(schema));
const resetFields = {
  seed: optional(integer(0, Number.MAX_SAFE_INTEGER)),
  episode_id: optional(text(255)),
  start: optional(Schema.JsonObject),
  horizon: optional(Schema.JsonObject),
};
/** A study's `start` may also name a stored run, which a client must not be able to read. */
const startFields = {
  day: Schema.optionalKey(integer(1, 10_000)),
  history: Schema.optionalKey(Schema.Boolean),
};

export class Episodes {
  readonly environment: Environment;
  readonly most: number;
  readonly #host: Host;
  readonly #starts: Starts;
  readonly #budget: ServerBudget;
  readonly #options: GameOptions & ValuesOf<typeof optionFields>;
  /** A name for this server, which keeps its runs' ids apart from those of any other. */
  readonly #name = `serve-${randomBytes(3).toString("hex")}`;
  /** The episode of each client that has one. It is undefined while it is beginning. */
  readonly #open = new Map<object, Episode | undefined>();
  #input: GameInput;
  #tools: ReadonlyArray<ToolSpec> = [];
  #begun = 0;
  #journaled = 0;

  /** Throws `BadInput` for a configuration that no episode could be played with, or not safely. */
  static async of(input: GameInput, options: OpenEnvOptions, host: Host): Promise<Episodes> {
    const episodes = new Episodes(input, options, host);
    await episodes.#prepare();
    return episodes;
  }

  private constructor(input: GameInput, options: OpenEnvOptions, host: Host) {
    const { seat, player, reward, journals = 0, budgetUsd, allowSuiteSeeds = false } = options;
    const { maxEpisodes = USUAL_MOST_EPISODES } = options;
    const own = decode(
      optionFields,
      { journals, maxEpisodes, budgetUsd, allowSuiteSeeds },
      { noun: "option" },
    );
    this.#options = { seat, player, reward, ...own };
    this.most = own.maxEpisodes;
    this.#budget = new ServerBudget(budgetUsd);
    this.#host = this.#budget.chargedIn(host);
    this.#starts = new Starts(host);
    this.#input = input;
    this.environment = host.registry.environment(input.environment);
  }

  /** The tools with which an episode opens, for a client that asks before it has one. */
  get tools(): ReadonlyArray<ToolSpec> {
    return this.#tools;
  }

  /** Begins an episode for a client, in place of any that it had. If the request is bad, the client keeps that one. */
  async reset(client: { readonly hasLeft: boolean }, request: unknown): Promise<Episode> {
    const { episode_id: id, ...chosen } = decode(resetFields, request, { noun: "reset option" });
    const input = this.#inputFor(chosen);
    const earlier = this.#open.get(client);
    if (!earlier && this.#open.size >= this.most)
      throw new ClientError(
        "CAPACITY_REACHED",
        `The server has ${this.most} episodes open, which is its --max-episodes. Close a client first.`,
      );
    this.#budget.checkNotSpent();

    const isJournaled = this.#journaled < this.#options.journals;
    if (isJournaled) this.#journaled++;
    else if (this.#journaled > 0)
      this.#host.warn?.("The server has stored as many episodes as --journals allows, and stores no more.");
    this.#open.set(client, earlier);
    try {
      const options = { ...this.#options, id: `${this.#name}-${++this.#begun}`, journal: isJournaled };
      const { maySpend = () => true, warn } = this.#host;
      // Nobody reads the rest of an episode whose client has left. A call in flight is still awaited, and so counted.
      const host = { ...this.#host, maySpend: () => !client.hasLeft && maySpend() };
      const game = await openGame(input, options, host, this.#starts);
      const warnIfWanted = (message: string): void => (client.hasLeft ? undefined : warn?.(message));
      const episode = new Episode(game, { id: id ?? undefined, isJournaled }, warnIfWanted);
      this.#open.set(client, episode);
      return episode;
    } catch (cause) {
      if (isJournaled) this.#journaled--;
      if (!earlier) this.#open.delete(client);
      throw cause;
    }
  }

  /** Throws if the open episodes together have grown too large for another step. */
  checkRoom(): void {
    if (sum([...this.#open.values()], (episode) => episode?.characters ?? 0) < MOST_CHARACTERS_IN_ALL) return;
    throw new ClientError(
      "CAPACITY_REACHED",
      `The open episodes' actions and results may have ${MOST_CHARACTERS_IN_ALL / 1e6} million characters in all. Reset or close some.`,
    );
  }

  release(client: object): void {
    this.#open.delete(client);
  }

  close(): void {
    this.#starts.close();
  }

  async #prepare(): Promise<void> {
    const [host, given] = [this.#host, this.#input];
    if (given.seed !== undefined) this.#checkSeed(given.seed);
    const { config, seat } = await planGame(given, this.#options, host, this.#starts);
    const { strategy } = restoreSetup(config, host.registry).seats.get(seat)?.memory ?? {};
    if (strategy && needsOwnLoop(strategy))
      throw new BadInput({
        message: `A client keeps its own context, so the memory strategy "${strategy.name}" could not reach it. Give its seat window or full.`,
      });
    if (modelsOf(config).filter(isOutside).length > 1)
      throw new BadInput({ message: "An episode has one outside player. Give the other seats models." });
    const { run } = config.handover ?? {};
    if (run !== undefined) this.#checkSeed((await readHeader(findRun(host.runsDir, run))).config.seed);
    this.#input = this.#budget.applyTo(withTurnLimit(given, config), config, host);

    // This game shows that episodes can begin. It may ask no model, so that it costs nothing.
    const { start: _, horizon: __, ...fromDayOne } = this.#input;
    const options = { ...this.#options, journal: false };
    const trial = run === undefined ? fromDayOne : this.#input;
    try {
      const game = await openGame(trial, options, { ...host, maySpend: () => false }, this.#starts);
      // A design such as the supervisor may open with a question, which has no tools.
      for (
        let asked = 0;
        game.endsInWords && game.status === "ready" && asked < MOST_OPENING_QUESTIONS;
        asked++
      )
        await game.reply({ text: "Go on." });
      this.#tools = game.tools;
    } catch (cause) {
      this.close();
      throw cause;
    }
  }

  #inputFor(chosen: Omit<ValuesOf<typeof resetFields>, "episode_id">): GameInput {
    const input = this.#input;
    const seed = chosen.seed ?? input.seed ?? randomInt(...DRAWN_SEEDS);
    this.#checkSeed(seed);
    const start = chosen.start && decode(startFields, chosen.start, { noun: "key", prefix: "start." });
    return {
      ...input,
      seed,
      ...(start && { start: { ...input.start, ...start } }),
      ...(chosen.horizon && {
        horizon: decode({ days: integer(1, 1e6) }, chosen.horizon, { noun: "key", prefix: "horizon." }),
      }),
    };
  }

  #checkSeed(seed: number): void {
    if (this.#options.allowSuiteSeeds || !STANDARD_SEEDS.includes(seed)) return;
    throw new BadInput({
      message: `Seed ${seed} is kept for the standard studies, whose seeds are ${STANDARD_SEEDS.join(", ")}. Train on others. To evaluate on these, start the server with --allow-suite-seeds.`,
    });
  }
}

/** Gives the configuration a limit on turns, unless it has a limit that ends it. */
function withTurnLimit(input: GameInput, { handover: _, ...config }: RunConfig): GameInput {
  if (Object.keys(endingLimits(config.limits)).length > 0) return input;
  const turns = MOST_TURNS_A_DAY * (lastDayOf(config) ?? DAYS_IF_ENDLESS) * modelsOf(config).length;
  return { ...input, limits: { ...input.limits, turns } };
}
