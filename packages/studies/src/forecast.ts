import { sum } from "@longhaul/core";
import { isScripted, modelsOf, type Price, priceOf, type RunSummary } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { type Arm, jobsOf, type Plan } from "./plan.ts";

export interface ArmForecast {
  readonly name: string;
  /** How many of its own finished runs the figures rest on. With none they are assumed. */
  readonly basis: number;
  /** For one run. */
  readonly tokens: number;
  readonly costUsd: number | null;
}

export interface Forecast {
  readonly name: string;
  readonly arms: ReadonlyArray<ArmForecast>;
  /** What `seeds` and `affordableSeeds` count. */
  readonly unit: "seed" | "trial";
  readonly seeds: number;
  readonly runs: number;
  readonly finished: number;
  readonly spentUsd: number;
  /** Of what is left to run. A cost is null when a price is not known. */
  readonly tokens: number;
  readonly costUsd: number | null;
  /** In all, those that are finished included. Null without a budget or a price. */
  readonly affordableSeeds: number | null;
  readonly assumptions: ReadonlyArray<string>;
}

export interface Tokens {
  readonly inputTokens: number;
  readonly cachedTokens: number;
  readonly outputTokens: number;
}

/** The cost in USD of so many tokens from a model, if its price is known. */
export type Pricer = (
  payee: { readonly model: string; readonly price: Price | undefined },
  tokens: Tokens,
) => number | undefined;

// Vending-Bench 2 reports 3,000 to 6,000 messages and 60 to 100 million tokens a year.
const TURNS_PER_DAY = 6;
const TURNS_WITHOUT_HORIZON = 1000;
const MEAN_FILL = 0.8;
const PINNED_TOKENS = 1500;
const OUTPUT_TOKENS_PER_TURN = 300;
const GROWTH_PER_TURN = 1000;
const CACHED_SHARE = 0.95;

const ASSUMED = `An arm with no finished run is assumed to take ${TURNS_PER_DAY} turns a day in each seat, up to its limits, with its window ${100 * MEAN_FILL}% full, ${OUTPUT_TOKENS_PER_TURN} output tokens a turn and ${100 * CACHED_SHARE}% of its input cached. Side calls are not counted. That can be wrong by a factor of three: run one seed, and ask again.`;
const ASSUMED_OF_TRIALS = `An arm with no finished trial is assumed to take ${TURNS_PER_DAY} turns a day in each seat, up to its horizon, with its context growing by ${GROWTH_PER_TURN} tokens a turn, ${OUTPUT_TOKENS_PER_TURN} output tokens a turn and ${100 * CACHED_SHARE}% of its input cached. The judge is not counted. That can be wrong by a factor of three or more: run one trial, and ask again.`;
const MEASURED = "An arm with finished runs is forecast by their mean.";

export function forecastOf(plan: Plan, earlier: ReadonlyMap<string, RunSummary>, price: Pricer): Forecast {
  const jobs = plan.seeds.flatMap((seed) => jobsOf(plan, seed));
  const finished = jobs.filter(({ id }) => earlier.get(id)?.status === "finished");
  const arms = plan.arms.map((arm) => {
    const own = finished
      .filter(({ study }) => study.arm === arm.name)
      .map(({ id }) => earlier.get(id) as RunSummary);
    return own.length > 0 ? measured(arm, own) : assumed(arm, price);
  });
  const left = (arm: ArmForecast): number => plan.seeds.length * plan.repeats - arm.basis;
  const isIncident = plan.arms.some(({ parent }) => parent);
  const isPriced = arms.every(({ costUsd }) => costUsd !== null);
  const perSeed = plan.repeats * sum(arms, ({ costUsd }) => costUsd ?? 0);
  return {
    name: plan.name,
    arms,
    unit: isIncident ? "trial" : "seed",
    seeds: plan.seeds.length,
    runs: jobs.length,
    finished: finished.length,
    spentUsd: sum(earlier.values(), ({ costUsd }) => costUsd ?? 0),
    tokens: Math.round(sum(arms, (arm) => left(arm) * arm.tokens)),
    costUsd: isPriced ? sum(arms, (arm) => left(arm) * (arm.costUsd ?? 0)) : null,
    affordableSeeds:
      plan.budgetUsd === undefined || !isPriced || perSeed === 0
        ? null
        : Math.floor(plan.budgetUsd / perSeed),
    assumptions: [
      ...(arms.some(({ basis }) => basis > 0) ? [MEASURED] : []),
      ...(arms.some(({ basis }) => basis === 0) ? [isIncident ? ASSUMED_OF_TRIALS : ASSUMED] : []),
    ],
  };
}

function measured({ name }: Arm, runs: ReadonlyArray<RunSummary>): ArmForecast {
  const mean = (of: (run: RunSummary) => number): number => sum(runs, of) / runs.length;
  const costUsd = runs.some((run) => run.costUsd === null) ? null : mean((run) => run.costUsd ?? 0);
  return {
    name,
    basis: runs.length,
    tokens: Math.round(mean((run) => run.inputTokens + run.outputTokens)),
    costUsd,
  };
}

function assumed(arm: Arm, price: Pricer): ArmForecast {
  const { name, config } = arm;
  const {
    turns: mostTurns = Infinity,
    messages = Infinity,
    tokens: mostTokens = Infinity,
    costUsd: mostCost = Infinity,
  } = config.limits;
  const days = arm.parent ? arm.days : config.settings.days;
  // A round is a turn of each seat. Each is priced alone, since some tables charge more for a request past a size.
  const round = modelsOf(config).map((model, seat) => {
    const turn = turnOf(arm, seat);
    const given = priceOf(config, model);
    const costUsd = isScripted(model) && !given ? 0 : price({ model, price: given }, turn);
    return { tokens: turn.inputTokens + turn.outputTokens, costUsd };
  });
  const roundTokens = sum(round, ({ tokens }) => tokens);
  const limited = Math.min(
    mostTurns / round.length,
    messages / 2 / round.length,
    mostTokens / roundTokens,
    typeof days === "number" ? days * TURNS_PER_DAY : Infinity,
  );
  const rounds = limited === Infinity ? TURNS_WITHOUT_HORIZON : limited;
  const isPriced = round.every(({ costUsd }) => costUsd !== undefined);
  return {
    name,
    basis: 0,
    tokens: Math.round(rounds * roundTokens),
    costUsd: isPriced ? Math.min(mostCost, rounds * sum(round, ({ costUsd }) => costUsd ?? 0)) : null,
  };
}

function turnOf({ config, contextTokens = Infinity, days = Infinity }: Arm, seat: number): Tokens {
  const own = config.seats?.[seat]?.memory;
  const window =
    Predicate.isObject(own) && Predicate.isNumber(own.tokens) ? own.tokens : config.memory.tokens;
  // A trial is short, and may start far below a full window.
  const grown =
    contextTokens + (GROWTH_PER_TURN * Math.min(config.limits.turns ?? Infinity, days * TURNS_PER_DAY)) / 2;
  const input = PINNED_TOKENS + Math.min(MEAN_FILL * window, grown);
  return {
    inputTokens: Math.round(input),
    cachedTokens: Math.round(CACHED_SHARE * input),
    outputTokens: OUTPUT_TOKENS_PER_TURN,
  };
}
