import { isDeepStrictEqual } from "node:util";
import {
  BadInput,
  type Detector,
  type Environment,
  environmentId,
  type Guard,
  isForkable,
  modelOptionFields,
  unknownName,
  type ValuesOf,
} from "@longhaul/core";
import {
  embeddingFields,
  handoverFields,
  harnessOf,
  hasWorld,
  limitFields,
  MAIN,
  meltdownFields,
  priceFields,
  priceOf,
  promptFields,
  type RunConfig,
  toolFields,
  usesModel,
} from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import { OVERLAYS, type OverlaidEnvironment } from "../overlay.ts";
import type { Registry } from "../registry.ts";
import {
  type AgentSetup,
  checkKnown,
  family,
  memoryFields,
  resolveMemory,
  resolveScaffolds,
  withChildren,
} from "./agent-setup.ts";
import { withFiles } from "./files.ts";
import { playedByHarness, resolveHarness } from "./harness.ts";
import {
  asOptions,
  CONFIGURATION_KEY,
  decode,
  decodeSection,
  inputFields,
  mergeSection,
  type Options,
  resolveLimits,
  resolveList,
} from "./input.ts";
import { withTidyNames } from "./player-names.ts";
import { modelAmong, resolveSeats, type SeatEntry, unplayedModel } from "./seats.ts";
import { resolveSettings } from "./settings.ts";

export interface GuardSetup {
  readonly guard: Guard;
  readonly options: Options;
}

/** A checked configuration, with the plugins that it names. */
export interface RunSetup {
  readonly config: RunConfig;
  readonly environment: OverlaidEnvironment;
  /** What the rules see: the configuration's settings, and those that an earlier version implies. */
  readonly settings: RunConfig["settings"];
  /** The main agent of each seat, in the order in which they act at one moment. */
  readonly seats: ReadonlyMap<string, AgentSetup>;
  readonly guards: ReadonlyArray<GuardSetup>;
  readonly detectors: ReadonlyArray<Detector>;
}

const DEFAULT_MEMORY = { name: "window", tokens: 30_000 };

/** Throws `BadInput`, naming the field and the nearest valid choice. `base` takes the place of the environment's defaults. */
export function resolveSetup(input: unknown, registry: Registry, base?: Options): RunSetup {
  checkNesting(input, registry);
  const tidy = Predicate.isObject(input) ? withTidyNames(input) : input;
  const given = decode(inputFields, withModel(tidy), CONFIGURATION_KEY);
  if (!base && !hasWorld(given))
    throw new BadInput({
      message: "A transcript has no world to play in. Take one in with: longhaul import FILE",
    });
  if (!base && given.handover)
    throw new BadInput({ message: `Only a study can begin in mid-run. Give it a "start".` });
  const settings = withFiles(
    registry.environment(given.environment).settings,
    given.settings ?? {},
    registry,
  );
  const setup = setupOf({ ...given, settings }, registry, base);
  if (!base) checkOnePrice(setup.config);
  if (given.harness && setup.config.seats?.every((seat) => "model" in seat || "harness" in seat))
    throw new BadInput({
      message: `Every seat names its own player, so "harness" changes none. To put it in the first, set "seats.0.harness".`,
    });
  // The guards that a fork inherits were accepted once, and must not strand it.
  if (!base || given.guards !== undefined) checkGuards(setup);
  return setup;
}

function checkGuards({ guards }: RunSetup): void {
  for (const { guard, options } of guards) {
    const fault = guard.faultIn?.(options);
    if (fault !== undefined) throw new BadInput({ message: `Bad guard "${guard.name}": ${fault}` });
  }
}

/** Refuses two prices for one model. A price belongs to a model, so the second would be ignored. */
function checkOnePrice(config: RunConfig): void {
  for (const { model = config.model, price } of config.seats ?? [])
    if (price && !isDeepStrictEqual(price, priceOf(config, model)))
      throw new BadInput({ message: `Two seats give ${model} different prices. A model has one.` });
}

function withModel(input: unknown): unknown {
  if (!Predicate.isObject(input) || input.model !== undefined) return input;
  const model = modelAmong(input.seats);
  return model === undefined ? input : { ...input, model };
}

function setupOf(given: ValuesOf<typeof inputFields>, registry: Registry, base?: Options): RunSetup {
  const plain = registry.environment(given.environment);
  const usual = decode(
    inputFields,
    { environment: "", model: "", ...(base ?? plain.defaults) },
    { noun: "default" },
  );
  const { environment, sections } = overlaid(plain, { ...usual, ...given }, registry);
  const chosen = (key: "scaffolds" | "guards" | "embeddings" | "harness"): unknown =>
    given[key] === undefined ? usual[key] : given[key];

  const memory = resolveMemory(
    given.memory,
    { ...DEFAULT_MEMORY, ...asOptions(usual.memory ?? {}, "memory") },
    registry,
  );
  const scaffolds = resolveScaffolds(chosen("scaffolds") === undefined ? [] : chosen("scaffolds"), registry);
  const guards = resolveList("guards", chosen("guards") === undefined ? [] : chosen("guards"), (name) =>
    registry.guards.get(name),
  ).map(({ item, options }) => ({ guard: item, options }));
  const listed = resolveSeats(given.seats, usual.seats, environment)?.map((seat, index) =>
    Predicate.isNullish(seat.harness)
      ? seat
      : { ...seat, harness: resolveHarness(seat.harness, `seats.${index}.harness`, registry).config },
  );
  const harness = chosen("harness") ?? undefined;
  const meltdown = mergeSection("meltdown", meltdownFields, usual.meltdown, given.meltdown);
  const overseer = given.overseer ?? usual.overseer;
  const embeddings = chosen("embeddings") ?? undefined;
  const tools = mergeSection("tools", toolFields, usual.tools, given.tools);
  const prompt = mergeSection("prompt", promptFields, usual.prompt, given.prompt);
  const handover = mergeSection("handover", handoverFields, usual.handover, given.handover);
  const { settings, stored } = resolveSettings(
    environment,
    usual.settings,
    given.settings,
    base !== undefined,
  );
  const config = {
    environment: environmentId(environment),
    seed: given.seed,
    settings: stored,
    model: given.model,
    ...(harness !== undefined && { harness: resolveHarness(harness, "harness", registry).config }),
    modelOptions: mergeSection("modelOptions", modelOptionFields, usual.modelOptions, given.modelOptions),
    memory: memory.options,
    scaffolds: scaffolds.map(({ scaffold, options }) => ({ name: scaffold.name, ...options })),
    guards: guards.map(({ guard, options }) => ({ name: guard.name, ...options })),
    ...(listed && { seats: listed }),
    ...(Object.keys(meltdown).length > 0 && { meltdown }),
    ...(embeddings !== undefined && {
      embeddings: decodeSection("embeddings", embeddingFields, asOptions(embeddings, "embeddings", "model")),
    }),
    ...(Object.keys(tools).length > 0 && { tools }),
    ...(Object.keys(prompt).length > 0 && { prompt }),
    ...sections,
    ...(Object.keys(handover).length > 0 && { handover }),
    ...(overseer !== undefined && { overseer }),
    limits: resolveLimits(usual.limits, given.limits),
    ...((given.price ?? usual.price) && {
      price: decodeSection("price", priceFields, usual.price, given.price),
    }),
    ...((given.prices ?? usual.prices) && { prices: given.prices ?? usual.prices }),
  } as RunConfig;

  const offered = [...environment.tools, ...(environment.extraTools?.(settings) ?? [])].map((tool) =>
    tool.forSettings ? { ...tool, ...tool.forSettings(settings) } : tool,
  );
  function mainOf(seat: SeatEntry): AgentSetup {
    const { model = config.model } = seat;
    const inherited = model === config.model ? config.modelOptions : {};
    const own = {
      modelOptions: mergeSection("modelOptions", modelOptionFields, inherited, seat.modelOptions),
      memory: seat.memory === undefined ? memory : resolveMemory(seat.memory, memory.options, registry),
      scaffolds: seat.scaffolds === undefined ? scaffolds : resolveScaffolds(seat.scaffolds, registry),
    };
    const agent = withChildren({ name: MAIN, model, tools: offered, ...own }, environment, registry);
    const played = harnessOf(config, seat.name);
    return played ? playedByHarness(agent, resolveHarness(played, "harness", registry), config) : agent;
  }
  const order = environment.seats ?? [];
  const entries = listed?.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name)) ?? [
    { name: MAIN },
  ];
  const seats = new Map(entries.map((seat) => [seat.name, mainOf(seat)]));
  if (!environment.recording && !offered.some(({ name }) => name === environment.waitTool)) {
    throw new BadInput({ message: `"${environment.name}" lacks its wait tool, "${environment.waitTool}".` });
  }
  const setup = { config, environment, settings, seats, guards, detectors: registry.detectors.all };
  checkNames(setup);
  return setup;
}

function overlaid(
  plain: Environment,
  given: ValuesOf<typeof inputFields>,
  { overlays }: Registry,
): { environment: OverlaidEnvironment; sections: Options } {
  let environment: OverlaidEnvironment = plain;
  const sections: Record<string, unknown> = {};
  for (const name of OVERLAYS.filter((each) => given[each] !== undefined)) {
    const overlay = overlays.find((each) => each.name === name);
    if (!overlay) throw new BadInput({ message: `"${name}" cannot be set here.` });
    ({ environment, section: sections[name] } = overlay.applyTo(environment, given[name] as never));
  }
  return { environment, sections };
}

/** Gives the agents of every seat, sub-agents included. */
export function agentsOf({ seats }: RunSetup): AgentSetup[] {
  return [...seats.values()].flatMap(family);
}

/**
 * Refuses names that match nothing. A misspelt tool would leave an arm the same as its baseline, and nobody
 * would know.
 */
function checkNames(setup: RunSetup): void {
  const {
    config: { tools: levers = {} },
    guards,
    detectors,
  } = setup;
  const idle = Object.keys(levers).find((name) => name !== "callsPerReply" && name !== "maxCalls");
  if (idle !== undefined && setup.environment.recording)
    throw new BadInput({ message: `"tools.${idle}" does not apply to the tools of a transcript.` });
  const all = agentsOf(setup).flatMap(({ tools, scaffolds }) => [
    ...tools,
    ...scaffolds.flatMap(({ scaffold }) => scaffold.tools ?? []),
  ]);
  checkKnown("tool in tools.omit", levers.omit ?? [], all);
  checkKnown("tool in tools.unreliable", levers.unreliable ?? [], all);
  checkKnown("tool in tools.descriptions", Object.keys(levers.descriptions ?? {}), all);
  for (const { scaffold, options } of agentsOf(setup).flatMap(({ scaffolds }) => scaffolds))
    checkKnown(`tool for the scaffold ${scaffold.name}`, scaffold.names?.(options).tools ?? [], all);
  for (const { guard, options } of guards) {
    const named = guard.names?.(options) ?? {};
    checkKnown(`tool for the guard ${guard.name}`, named.tools ?? [], all);
    checkKnown(`finding for the guard ${guard.name}`, named.detectors ?? [], detectors);
  }
}

/**
 * Reports a key at the wrong level, such as `days` for `settings.days`, which is likelier than any
 * misspelling.
 */
function checkNesting(input: unknown, registry: Registry): void {
  if (!Predicate.isObject(input) || !Predicate.isString(input.environment)) return;
  const { settings } = registry.environment(input.environment);
  const sections = {
    settings,
    limits: limitFields,
    memory: memoryFields,
    modelOptions: modelOptionFields,
    tools: toolFields,
    prompt: promptFields,
  };
  for (const key of Object.keys(input).filter((each) => !Object.hasOwn(inputFields, each))) {
    const paths = Object.entries(sections).flatMap(([name, fields]) =>
      Object.hasOwn(fields, key) ? [`${name}.${key}`] : [],
    );
    if (paths.length > 0) throw new BadInput({ message: unknownName(CONFIGURATION_KEY.noun, key, paths) });
  }
}

/** The set-up of a stored run. Today's defaults must not add what it did not have, and it reads no file. */
export function restoreSetup(config: RunConfig, registry: Registry): RunSetup {
  return setupOf(decode(inputFields, config, CONFIGURATION_KEY), registry, {});
}

/** A fork's set-up: its parent's, with changes. Throws `BadInput` for one that the past would contradict. */
export function forkedSetup(before: RunSetup, given: Options, registry: Registry): RunSetup {
  const changes = withTidyNames(given);
  const { config: parent, environment } = before;
  const { model = parent.model, seed = parent.seed, environment: named = parent.environment } = changes;
  if (named !== parent.environment && named !== environment.name) {
    throw new BadInput({ message: `A fork stays in its parent's environment, ${parent.environment}.` });
  }
  if (changes.live !== undefined)
    throw new BadInput({ message: `A fork cannot change "live". It is always simulated.` });
  // A price belongs to its model, so a change of model drops it.
  const { price: _, ...unpriced } = parent;
  const kept = model === parent.model ? parent : unpriced;
  // A new price for the model also holds for the seats that play it.
  const seats = kept.seats?.map((seat) => {
    const { price: _own, ...rest } = seat;
    return changes.price !== undefined && (seat.model ?? model) === model ? rest : seat;
  });
  // Whoever names a last day means the fork to play until then, and not only for what was left of a study's horizon.
  const hasNewEnd = Predicate.isObject(changes.settings) && changes.settings.days !== undefined;
  const setup = resolveSetup(
    {
      ...(hasNewEnd && { handover: { lastDay: null } }),
      ...changes,
      environment: parent.environment,
      model,
      seed,
      ...(parent.live && { live: { ...parent.live, simulated: true } }),
    },
    registry,
    { ...kept, ...(seats && { seats }) },
  );
  if (
    !isDeepStrictEqual(
      setup.config.seats?.map(({ name }) => name),
      parent.seats?.map(({ name }) => name),
    )
  )
    throw new BadInput({
      message: "A fork keeps its parent's seats. To change who plays one: --set seats.1.model=MODEL",
    });
  if (model !== parent.model && !usesModel(setup.config))
    throw new BadInput({ message: unplayedModel(setup.config.model) });
  if (changes.price !== undefined && !agentsOf(setup).some((agent) => agent.model === model))
    throw new BadInput({
      message: `No seat plays ${setup.config.model}, whose "price" that is. Set a seat's own, such as "seats.0.price".`,
    });
  const overruled = (["scaffolds", "memory"] as const).find(
    (key) =>
      !isDeepStrictEqual(setup.config[key], parent[key]) &&
      setup.config.seats !== undefined &&
      [...setup.seats].every(([name, agent]) => isDeepStrictEqual(agent[key], before.seats.get(name)?.[key])),
  );
  if (overruled !== undefined)
    throw new BadInput({
      message: `Every seat has its own "${overruled}", so that would change nothing. Set a seat's, such as "seats.0.${overruled}".`,
    });
  const mayChange = Object.entries(environment.settings).flatMap(([name, field]) =>
    name === "days" || isForkable(field) ? [name] : [],
  );
  const fixed = changedSettings(before, setup).find((name) => !mayChange.includes(name));
  if (fixed === undefined) return setup;
  throw new BadInput({
    message: `A fork cannot change "settings.${fixed}", because the world was made from it. It can change: ${mayChange.join(", ") || "no setting"}.`,
  });
}

export function changedSettings(before: RunSetup, after: RunSetup): string[] {
  return Object.keys(after.settings).filter(
    (name) => !isDeepStrictEqual(before.settings[name], after.settings[name]),
  );
}
