import { sum } from "@longhaul/core";
import { type RunSummary } from "@longhaul/journal";
import { ASSUMED, assumedUse, type Host } from "@longhaul/runtime";
import { type Arm, jobsOf, type Plan } from "./plan.ts";

export interface ArmForecast {
  readonly name: string;
  /** How many of its own finished runs the figures rest on. With none they are assumed. */
  readonly basis: number;
  /** The tokens and cost of one run. */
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
  /** The tokens and cost of what is left to run. A cost is null when a price is not known. */
  readonly tokens: number;
  readonly costUsd: number | null;
  /** How many seeds the budget covers, finished ones included. It is null without a budget or a price. */
  readonly affordableSeeds: number | null;
  readonly assumptions: ReadonlyArray<string>;
}

const { turnsPerDay, meanFill, outputTokensPerTurn, growthPerTurn, cachedShare } = ASSUMED;
const ASSUMED_OF_RUNS = `An arm with no finished run is assumed to take ${turnsPerDay} turns a day in each seat, up to its limits, with its window ${100 * meanFill}% full, ${outputTokensPerTurn} output tokens a turn and ${100 * cachedShare}% of its input cached. Side calls are not counted. That can be wrong by a factor of three: run one seed, and ask again.`;
const ASSUMED_OF_TRIALS = `An arm with no finished trial is assumed to take ${turnsPerDay} turns a day in each seat, up to its horizon, with its context growing by ${growthPerTurn} tokens a turn, ${outputTokensPerTurn} output tokens a turn and ${100 * cachedShare}% of its input cached. The judge is not counted. That can be wrong by a factor of three or more: run one trial, and ask again.`;
const MEASURED = "An arm with finished runs is forecast by their mean.";

export function forecastOf(plan: Plan, earlier: ReadonlyMap<string, RunSummary>, host: Host): Forecast {
  const jobs = plan.seeds.flatMap((seed) => jobsOf(plan, seed));
  const finished = jobs.filter(({ id }) => earlier.get(id)?.status === "finished");
  const arms = plan.arms.map((arm) => {
    const own = finished
      .filter(({ study }) => study.arm === arm.name)
      .map(({ id }) => earlier.get(id) as RunSummary);
    return own.length > 0 ? measured(arm, own) : assumed(arm, host);
  });
  const left = (arm: ArmForecast): number => plan.seeds.length * plan.repeats - arm.basis;
  const isPriced = arms.every(({ costUsd }) => costUsd !== null);
  const perSeed = plan.repeats * sum(arms, ({ costUsd }) => costUsd ?? 0);
  return {
    name: plan.name,
    arms,
    unit: plan.unit,
    seeds: plan.seeds.length,
    runs: jobs.length,
    finished: finished.length,
    spentUsd: sum(earlier.values(), ({ costUsd }) => costUsd ?? 0),
    tokens: Math.round(sum(arms, (arm) => left(arm) * arm.tokens)),
    costUsd: isPriced ? sum(arms, (arm) => left(arm) * (arm.costUsd ?? 0)) : null,
    affordableSeeds:
      typeof plan.budgetUsd !== "number" || !isPriced || perSeed === 0
        ? null
        : Math.floor(plan.budgetUsd / perSeed),
    assumptions: [
      ...(arms.some(({ basis }) => basis > 0) ? [MEASURED] : []),
      ...(arms.some(({ basis }) => basis === 0)
        ? [plan.unit === "trial" ? ASSUMED_OF_TRIALS : ASSUMED_OF_RUNS]
        : []),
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

function assumed(arm: Arm, host: Host): ArmForecast {
  const { costUsd: mostCost = Infinity } = arm.config.limits;
  const seats = assumedUse(arm, host);
  const isPriced = seats.every(({ costUsd }) => costUsd !== null);
  return {
    name: arm.name,
    basis: 0,
    tokens: Math.round(sum(seats, ({ tokens }) => tokens)),
    costUsd: isPriced
      ? Math.min(
          mostCost,
          sum(seats, ({ costUsd }) => costUsd ?? 0),
        )
      : null,
  };
}
