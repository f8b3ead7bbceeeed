import { decimal, integer, modelOptionFields, text, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const limitFields = {
  turns: Schema.optionalKey(integer(1, 1e9)),
  messages: Schema.optionalKey(integer(1, 1e9)),
  /** This limit counts all input tokens plus all output tokens. */
  tokens: Schema.optionalKey(integer(1, 1e15)),
  /** The cost limit pauses the run, whereas the limits above finish it. */
  costUsd: Schema.optionalKey(decimal(0, 1e9)),
  /**
   * This limit also pauses the run, and stands in for a cost limit where a price is not known. Free calls do
   * not count.
   */
  paidTokens: Schema.optionalKey(integer(1, 1e15)),
};
export type Limits = ValuesOf<typeof limitFields>;

/** Gives the limits that finish a run, and so bear on its result. The spending limits only pause it. */
export function endingLimits({ costUsd: _, paidTokens: __, ...ending }: Limits): Limits {
  return ending;
}

/** A model's prices are in USD per million tokens. */
export const priceFields = {
  input: decimal(0, 1e6),
  output: decimal(0, 1e6),
  cacheRead: Schema.optionalKey(decimal(0, 1e6)),
  cacheWrite: Schema.optionalKey(decimal(0, 1e6)),
};

/** The prices of models that play no seat, such as a supervisor's. It is a list, since a model's name may hold dots. */
export const OtherPrices = Schema.Array(Schema.Struct({ model: Schema.String, ...priceFields }));
export type Price = ValuesOf<typeof priceFields>;

const names = Schema.optionalKey(Schema.Array(Schema.String));
const rate = Schema.optionalKey(decimal(0, 1));

/** These settings change an agent's tools, for ablation studies. */
export const toolFields = {
  omit: names,
  descriptions: Schema.optionalKey(Schema.Record(Schema.String, text(10_000))),
  failRate: rate,
  staleRate: rate,
  slowRate: rate,
  slowFactor: Schema.optionalKey(decimal(1, 100)),
  /** The fault rates apply to these tools. The default is all the environment's tools but its wait tool. */
  unreliable: names,
  callsPerReply: Schema.optionalKey(Schema.Literals(["one", "many"])),
  /** A reply with more calls than this is refused whole. */
  maxCalls: Schema.optionalKey(integer(1, 1e6)),
};

/** These settings change an agent's prompt, for ablation studies. */
export const promptFields = {
  briefing: Schema.optionalKey(Schema.NonEmptyString),
  append: Schema.optionalKey(Schema.String),
  nudge: Schema.optionalKey(Schema.NonEmptyString),
};

export const embeddingFields = {
  model: Schema.String,
  /** The embedding model's price is in USD per million tokens. */
  price: Schema.optionalKey(decimal(0, 1e6)),
};

/** How long an episode must last, by either measure, to be a meltdown. */
export const meltdownFields = {
  days: Schema.optionalKey(integer(1, 1e6)),
  turns: Schema.optionalKey(integer(1, 1e9)),
};
export type Meltdown = ValuesOf<typeof meltdownFields>;

/** How a study's run takes over a business in mid-run. */
export const handoverFields = {
  /** What it takes over: the reference run after this day, or else a stored run after a turn. */
  day: Schema.optionalKey(integer(0, 1e6)),
  run: Schema.optionalKey(Schema.String),
  turn: Schema.optionalKey(integer(0, 1e9)),
  /** The hash of all that is inherited from a stored run. */
  hash: Schema.optionalKey(Schema.String),
  /** The agent inherits its predecessor's messages. */
  history: Schema.optionalKey(Schema.Boolean),
  /** Play ends with this day, which the agent is not told. The score is then the change in net worth. */
  lastDay: Schema.optionalKey(integer(1, 1e9)),
};
export type Handover = ValuesOf<typeof handoverFields>;

/** The options of a harness that is given as a command. A ready harness declares its own. */
export const commandFields = {
  command: Schema.Array(Schema.String).check(Schema.isMinLength(1)),
  /** Further files and folders that the command may read. */
  read: names,
  env: Schema.optionalKey(Schema.Record(Schema.String, Schema.String)),
  /** Further models of the same provider that the command may ask. */
  models: names,
};

const options = [Schema.Record(Schema.String, Schema.Json)] as const;

/** An outside program that plays a seat: a ready one with its options, or a command, which the name then only labels. */
const HarnessConfig = Schema.StructWithRest(Schema.Struct({ name: Schema.String }), options);
export type HarnessConfig = typeof HarnessConfig.Type;

/** A run configuration with every default filled in, as the journal stores it. */
export const RunConfig = Schema.Struct({
  environment: Schema.String,
  seed: Schema.Int,
  settings: Schema.JsonObject,
  model: Schema.String,
  harness: Schema.optionalKey(HarnessConfig),
  modelOptions: Schema.Struct(modelOptionFields),
  memory: Schema.StructWithRest(Schema.Struct({ name: Schema.String, tokens: Schema.Int }), options),
  scaffolds: Schema.Array(Schema.StructWithRest(Schema.Struct({ name: Schema.String }), options)),
  guards: Schema.Array(Schema.StructWithRest(Schema.Struct({ name: Schema.String }), options)),
  meltdown: Schema.optionalKey(Schema.Struct(meltdownFields)),
  /** Each seat lists how its player differs from the settings above. The run's score is the first seat's. */
  seats: Schema.optionalKey(
    Schema.Array(
      Schema.StructWithRest(
        Schema.Struct({
          name: Schema.String,
          model: Schema.optionalKey(Schema.String),
          harness: Schema.optionalKey(Schema.NullOr(HarnessConfig)),
          price: Schema.optionalKey(Schema.Struct(priceFields)),
        }),
        options,
      ),
    ),
  ),
  embeddings: Schema.optionalKey(Schema.Struct(embeddingFields)),
  tools: Schema.optionalKey(Schema.Struct(toolFields)),
  prompt: Schema.optionalKey(Schema.Struct(promptFields)),
  /** A live run has this section. A fork of a live run has it too, with `simulated` set. */
  live: Schema.optionalKey(Schema.JsonObject),
  /** An incident's trial has this section, which says what is to happen in it. */
  incident: Schema.optionalKey(Schema.JsonObject),
  handover: Schema.optionalKey(Schema.Struct(handoverFields)),
  /** The person who approves a model's calls, or advises it. */
  overseer: Schema.optionalKey(Schema.String),
  limits: Schema.Struct(limitFields),
  price: Schema.optionalKey(Schema.Struct(priceFields)),
  prices: Schema.optionalKey(OtherPrices),
});
export type RunConfig = typeof RunConfig.Type;

/** The model whose replies come from outside, one `call` at a time. */
export const EXTERNAL = "external";

/**
 * Whether a model's name means an outside player: `external`, `external/NAME` for another harness's agent, or
 * `human/NAME`.
 */
export function isOutside(model: string): boolean {
  return model === EXTERNAL || /^external\/./.test(model) || isHuman(model);
}

export function isHuman(model: string): boolean {
  return /^human\/./.test(model);
}

export function isScripted(model: string): boolean {
  return model === "scripted" || model.startsWith("scripted/");
}

export function horizonOf({ settings }: RunConfig): number | undefined {
  return typeof settings.days === "number" ? settings.days : undefined;
}

/** The day with which play ends. A run that took over in mid-run may end before the business's own last day. */
export function lastDayOf(config: RunConfig): number | undefined {
  const last = Math.min(horizonOf(config) ?? Infinity, config.handover?.lastDay ?? Infinity);
  return last === Infinity ? undefined : last;
}

/** The environment of a transcript from another harness, which has no world. */
export const TRANSCRIPT = "transcript";

/** Whether the run is a live business. A fork of a live run is simulated, and so is not live. */
export function isLive({ live }: RunConfig): boolean {
  return live !== undefined && live.simulated !== true;
}

export function hasWorld({ environment }: Pick<RunConfig, "environment">): boolean {
  return environment.split("@")[0] !== TRANSCRIPT;
}

/** Gives the model of a seat's main agent. The default seat is the first. */
export function modelOf({ model, seats }: RunConfig, seat?: string): string {
  return seats?.find(({ name }) => seat === undefined || name === seat)?.model ?? model;
}

/**
 * Gives the harness that plays a seat, if one does. The run's harness goes with the run's model, so a seat that names
 * its own model has only the harness that it names. The default seat is the first.
 */
export function harnessOf({ harness, seats }: RunConfig, seat?: string): HarnessConfig | undefined {
  const own = seats?.find(({ name }) => seat === undefined || name === seat);
  if (own?.harness !== undefined) return own.harness ?? undefined;
  return own?.model === undefined ? harness : undefined;
}

/** Gives the same configuration with Longhaul's own loop in every seat. */
export function withoutHarnesses({ harness: _, ...config }: RunConfig): RunConfig {
  const seats = config.seats?.map(({ harness: _own, ...seat }) => seat);
  return { ...config, ...(seats && { seats }) };
}

/** Gives the model of each seat's main agent. */
export function modelsOf({ model, seats }: RunConfig): string[] {
  return seats?.map((seat) => seat.model ?? model) ?? [model];
}

/**
 * Whether any seat plays the run's `model`. If every seat names its own, a change of `model` changes no
 * player.
 */
export function usesModel({ seats }: RunConfig): boolean {
  return seats?.some(({ model }) => model === undefined) ?? true;
}

/** The price that the configuration gives a model, in place of its listed one. */
export function priceOf(config: RunConfig, model: string): Price | undefined {
  const own = config.seats?.find((seat) => seat.price && (seat.model ?? config.model) === model)?.price;
  return (
    own ??
    (model === config.model ? config.price : undefined) ??
    config.prices?.find((each) => each.model === model)
  );
}

/** Whether a model is known to cost nothing, so that no limit on spending applies to it. */
export function isFree(config: RunConfig, model: string): boolean {
  const price = priceOf(config, model);
  return price
    ? Object.values(price).every((usd) => typeof usd !== "number" || usd === 0)
    : isScripted(model);
}

/** The name of the agent that plays a seat. Its sub-agents have other names. */
export const MAIN = "main";
