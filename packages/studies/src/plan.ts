import { BadInput, Chance, type Json, plural, quote, unknownName } from "@longhaul/core";
import {
  type Header,
  isOutside,
  isScripted,
  type Membership,
  modelsOf,
  type Parent,
  type RunConfig,
  usesModel,
} from "@longhaul/journal";
import {
  allowHarnessesIn,
  decode,
  type Host,
  type Judge,
  labelOfCommand,
  modelAmong,
  modelsAtSharedPrice,
  namesSpendingLimit,
  type Registry,
  unplayedModel,
  withoutPrice,
  withPath,
} from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { type Weights, weightsOf } from "./contrasts.ts";
import { type CheckedStudy, MOST_RUNS, studyFields } from "./definition.ts";
import { hashOf } from "./hash.ts";
import { armConfigOf } from "./start.ts";

type Changes = Readonly<Record<string, Json>>;

export interface Origin {
  readonly parent: Parent;
  readonly parentUid: string;
}

export interface Arm {
  readonly name: string;
  /** Its level of each factor, by path. */
  readonly factors: Changes;
  /** The same levels as words. The key `arm` holds its name among the named arms. */
  readonly levels: Readonly<Record<string, string>>;
  /** The configuration, with every default filled in. Its seed means nothing. */
  readonly config: RunConfig;
  /** Its runs set or lift a limit on spending of their own. */
  readonly namesSpendingLimit: boolean;
  /** An incident's arm has the parent of its trials. */
  readonly parent?: Parent;
  readonly parentUid?: string;
  /** An arm that begins in mid-run has the parent of each seed's runs, once they are about to be played. */
  readonly origins?: ReadonlyMap<number, Origin>;
  /** An arm whose runs are forks has their horizon in days, and the size of their first context. */
  readonly days?: number;
  readonly contextTokens?: number | undefined;
}

/** An arm before its configuration is known. */
export interface Cell extends Pick<Arm, "name" | "factors" | "levels"> {
  readonly changes: Changes;
}

/** One run of a study. */
export interface Job {
  readonly id: string;
  readonly input: RunConfig;
  readonly seed: number;
  readonly study: Membership;
  /** The run and turn to fork, if the run is a fork. */
  readonly parent?: Parent;
  readonly parentUid?: string | undefined;
}

export interface Plan {
  readonly name: string;
  readonly description: string;
  readonly arms: ReadonlyArray<Arm>;
  readonly baseline: string;
  /** What `seeds` counts. Forks share their parent's seed, so they are numbered as trials. */
  readonly unit: "seed" | "trial";
  readonly seeds: ReadonlyArray<number>;
  readonly repeats: number;
  /** Null lifts the default budget. */
  readonly budgetUsd: number | null | undefined;
  readonly probes?: CheckedStudy["probes"];
  /** The model that scores each run, if there is one. The budget must cover it too. */
  readonly judge?: Judge;
  /** Weights by arm. */
  readonly contrasts: Readonly<Record<string, Weights>>;
  readonly smallestEffect: number | undefined;
  /** Throws `BadInput` if a stored run differs from its job in a way that only this kind of study can explain. */
  readonly checkUnchanged?: (job: Job, stored: Header) => void;
}

const LONGEST_LEVEL = 40;

export function checkStudy(study: unknown): CheckedStudy {
  const checked = decode(studyFields, study, { noun: "study key" });
  const { seeds, repeats, factors = {}, arms = {} } = checked;
  const sizes = [
    Predicate.isNumber(seeds) ? seeds : seeds.length,
    repeats,
    Object.keys(arms).length || 1,
    ...Object.values(factors).map((levels) => levels.length),
  ];
  const runs = sizes.reduce((product, size) => product * size);
  if (runs <= MOST_RUNS) return checked;
  throw new BadInput({
    message: `With its "seeds" and arms the study has ${plural(runs, "run")}, and the most is ${MOST_RUNS.toLocaleString("en-US")}.`,
  });
}

/**
 * Works out and checks every arm. `pricedModel` is the one that the price in the base was written for.
 * Throws `BadInput`, and writes nothing.
 */
export async function planStudy(
  study: CheckedStudy,
  host: Host,
  needsModels: boolean,
  pricedModel: unknown,
): Promise<Plan> {
  const { registry } = host;
  const { name, description = "", base, start, horizon, repeats, budgetUsd, probes, smallestEffect } = study;
  const cells = cellsOf(study);
  const inputOf = (shared: Changes, { changes, factors }: Cell): Changes =>
    [shared, changes, factors].reduce<Changes>(changed, {
      ...(start && { start }),
      ...(horizon && { horizon }),
    });
  const modelIn = (cell: Cell): string => {
    const { model, seats } = inputOf(base, cell);
    return Predicate.isString(model) ? model : (modelAmong(seats) ?? "");
  };
  const priced = modelsAtSharedPrice(base, pricedModel, cells.map(modelIn), host);
  const arms: Arm[] = [];
  for (const cell of cells) {
    const { name: words, changes, factors, levels } = cell;
    const input = inputOf(priced.includes(modelIn(cell)) ? base : withoutPrice(base), cell);
    if ("seed" in input)
      throw new BadInput({ message: `A study sets "seed" itself. List the seeds under seeds.` });
    allowHarnessesIn(input, registry);
    const { config, ...size } = await armConfigOf(
      input,
      host,
      needsModels ? { costUsd: budgetUsd ?? undefined } : undefined,
    );
    const outsider = modelsOf(config).find(isOutside);
    if (outsider)
      throw new BadInput({
        message: `Nobody can play "${outsider}" in a study. Name a model, and a "harness" if it is to have one.`,
      });
    if (("model" in changes || "model" in factors) && !usesModel(config))
      throw new BadInput({ message: unplayedModel(config.model) });
    checkKeyless(config, registry);
    arms.push({
      name: words || "base",
      factors,
      levels,
      config,
      ...size,
      namesSpendingLimit: namesSpendingLimit(input.limits),
    });
  }

  const names = arms.map((arm) => arm.name);
  const seeds = Predicate.isNumber(study.seeds)
    ? Array.from({ length: study.seeds }, (_, index) => index + 1)
    : study.seeds;
  if (new Set(seeds).size < seeds.length)
    throw new BadInput({ message: `"seeds" lists a seed twice. Use repeats for that.` });
  const baseline = study.baseline ?? names[0] ?? "";
  if (!names.includes(baseline))
    throw new BadInput({ message: unknownName("baseline arm", baseline, names) });
  const contrasts = Object.fromEntries(
    Object.entries(study.contrasts ?? {}).map(([title, terms]) => [title, weightsOf(title, terms, arms)]),
  );
  return {
    name,
    description,
    arms,
    baseline,
    unit: "seed",
    seeds,
    repeats,
    budgetUsd,
    probes,
    contrasts,
    smallestEffect,
  };
}

/** Renames some arms, wherever the plan names them. */
export function withArmNames(plan: Plan, names: ReadonlyMap<string, string>): Plan {
  const renamed = (name: string): string => names.get(name) ?? name;
  const contrasts = Object.entries(plan.contrasts).map(([title, weights]): [string, Weights] => [
    title,
    Object.fromEntries(Object.entries(weights).map(([arm, weight]) => [renamed(arm), weight])),
  ]);
  return {
    ...plan,
    arms: plan.arms.map((arm) => ({ ...arm, name: renamed(arm.name) })),
    baseline: renamed(plan.baseline),
    contrasts: Object.fromEntries(contrasts),
  };
}

/** Every named arm at every combination of levels. With neither there is one cell, which has no name. */
export function cellsOf({ arms = {}, factors = {} }: Pick<CheckedStudy, "arms" | "factors">): Cell[] {
  const named = Object.entries(arms);
  const cells = (named.length > 0 ? named : [["", {}] as const]).flatMap(([label, changes]) =>
    combinations(factors).map((levels): Cell => {
      const labels = Object.fromEntries(
        Object.entries(levels).map(([path, level]) => [
          path,
          harnessLabelOf(path, level, factors[path] ?? []) ?? labelOf(level),
        ]),
      );
      // The levels are sorted, or reordering the factors would rename every arm and have it paid for again.
      const words = [
        label,
        ...Object.entries(labels)
          .map((pair) => pair.join("="))
          .toSorted(),
      ];
      return {
        name: words.filter(Boolean).join(", "),
        changes,
        factors: levels,
        levels: { ...(label && { arm: label }), ...labels },
      };
    }),
  );
  if (new Set(cells.map(({ name }) => name)).size === cells.length) return cells;
  throw new BadInput({ message: `One of the "factors" lists a level twice.` });
}

/** A served model needs its key to be looked up. Any other name can be checked without one. */
export function checkKeyless(config: RunConfig, registry: Registry): void {
  for (const model of modelsOf(config))
    if (isScripted(model) || !model.includes("/"))
      registry.model(model, registry.environment(config.environment));
}

/** A run with only scripted players waits on no provider, so it keeps a core busy. */
export function isAllScripted({ input }: Job): boolean {
  return modelsOf(input).every(isScripted);
}

function combinations(factors: Readonly<Record<string, ReadonlyArray<Json>>>): Changes[] {
  return Object.entries(factors).reduce<Changes[]>(
    (partial, [path, levels]) =>
      partial.flatMap((chosen) => levels.map((level) => ({ ...chosen, [path]: level }))),
    [{}],
  );
}

/** Keys may be paths. A section that is changed keeps the keys that the change does not name. */
export function changed(config: Changes, changes: Changes): Changes {
  const flat = Object.entries(changes).flatMap(([path, value]): Array<[string, Json]> => {
    const section = path === "memory" && Predicate.isString(value) ? { name: value } : value;
    if (!Predicate.isObject(section) || path.includes(".")) return [[path, value]];
    // An empty section changes nothing, but its name must still be checked.
    if (Object.keys(section).length === 0 && !Object.hasOwn(config, path)) return [[path, {}]];
    return Object.entries(section).map(([key, each]) => [`${path}.${key}`, each as Json]);
  });
  return flat.reduce((result, [path, value]) => withPath(result, path, value) as Changes, config);
}

/** A harness is labelled by its name, unless another level of the factor has that name too. */
function harnessLabelOf(path: string, level: Json, levels: ReadonlyArray<Json>): string | undefined {
  function nameOf(harness: Json): string | undefined {
    if (!Predicate.isObject(harness)) return Predicate.isString(harness) ? harness : undefined;
    if (Predicate.isString(harness.name)) return harness.name;
    return Array.isArray(harness.command) ? labelOfCommand(harness.command.map(String)) : undefined;
  }
  const name = /(?:^|\.)harness$/.test(path) ? nameOf(level) : undefined;
  return levels.filter((each) => nameOf(each) === name).length === 1 ? name : undefined;
}

/** A long level, such as a prompt, is told from the others by its start and a hash. */
function labelOf(level: Json): string {
  const text = Predicate.isString(level) ? level : JSON.stringify(level).replaceAll('"', "");
  return text.length <= LONGEST_LEVEL && !text.includes("\n")
    ? text
    : `${quote(text.slice(0, 20)).slice(1, -1)}~${hashOf(text)}`;
}

/** A seed's runs, in an order of their own, so that no arm always meets a provider's mood first. */
export function jobsOf(plan: Plan, seed: number): Job[] {
  const jobs = plan.arms.flatMap(({ name: arm, factors, config, parent, parentUid, origins }) =>
    Array.from({ length: plan.repeats }, (_, index): Job => {
      if (parent) {
        const study = { name: plan.name, arm, factors, repeat: seed };
        return {
          id: `${plan.name}-${hashOf(arm)}-t${seed}`,
          seed,
          input: config,
          study,
          parent: { ...parent, trial: seed },
          parentUid,
        };
      }
      const [repeat, origin] = [index + 1, origins?.get(seed)];
      // The id comes from the arm's name, so that adding a level, a seed or a repeat leaves every other id as it was.
      const id = `${plan.name}-${hashOf(arm)}-s${seed}${repeat === 1 ? "" : `-r${repeat}`}`;
      return {
        id,
        seed,
        input: onSeed(config, seed),
        study: { name: plan.name, arm, factors, repeat },
        // A fork's trial changes the model's seed, as a repeat does in a run from day 1.
        ...(origin && { ...origin, parent: { ...origin.parent, ...(repeat > 1 && { trial: repeat }) } }),
      };
    }),
  );
  return Chance.fromSeed("study", plan.name, seed).shuffle(jobs);
}

/** Each player moves one seat on with each seed, so that none always acts first. A stored run's seats stay as they are. */
export function onSeed(config: RunConfig, seed: number): RunConfig {
  const { seats, handover } = config;
  if (!seats || handover?.run !== undefined) return { ...config, seed };
  const nameAt = (index: number): string =>
    seats[(index + (seed % seats.length) + seats.length - 1) % seats.length]?.name as string;
  return { ...config, seed, seats: seats.map((seat, index) => ({ ...seat, name: nameAt(index) })) };
}
