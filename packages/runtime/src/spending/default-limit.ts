import { sum } from "@longhaul/core";
import { isFree, isOutside, type Limits, type Price, priceOf, type RunConfig } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import type { Host } from "../host.ts";
import { modelsIn } from "../setup/readiness.ts";
import { type RunSetup, restoreSetup } from "../setup/run-setup.ts";
import { type Budget, describeBudget } from "./account.ts";
import { assumedUse, type Unplayed } from "./forecast.ts";
import { hasListedPrice } from "./prices.ts";

/**
 * The default limit is this many times the forecast, which rests on assumptions and can be wrong by that
 * much. A model that only talks makes 28 times the forecast's calls.
 */
const TIMES_THE_FORECAST = 3;

/** Whether limits, as a user wrote them, set or lift a limit on spending. */
export function namesSpendingLimit(limits: unknown): boolean {
  if (!Predicate.isObject(limits)) return false;
  return limits.costUsd !== undefined || limits.paidTokens !== undefined;
}

/** Whether a user's limits replace the default ones. `tokens: null` also lifts a default that is in tokens. */
export function replacesDefault(limits: unknown, defaultLimits: Limits): boolean {
  const liftsTokens = Predicate.isObject(limits) && limits.tokens === null;
  return namesSpendingLimit(limits) || (liftsTokens && defaultLimits.paidTokens !== undefined);
}

/** Every model that a run with this configuration may call, but for its embedding model. */
export function modelsCalledIn(config: RunConfig, { registry }: Pick<Host, "registry">): string[] {
  return modelsIn(restoreSetup(config, registry));
}

/** Whether a run with this configuration pays for its calls to a model. */
export function costsMoney(model: string, config: RunConfig, { registry }: Pick<Host, "registry">): boolean {
  // A model that a plugin lists is the user's own code, which costs nothing unless it or the run says so.
  const own = registry.models.find(model);
  const isOwnCode = own !== undefined && !own.isPriced && !priceOf(config, model);
  return !isFree(config, model) && !isOutside(model) && !isOwnCode;
}

/** A model that reads a run once it has ended. */
export interface Judge {
  readonly model: string;
  readonly price: Price | undefined;
}

/**
 * Gives three times the forecast for these runs, each counted as often as it is to be played. The budget is
 * in USD if all their prices are known, and otherwise in paid tokens. It is empty if they call no model that
 * costs anything.
 */
export function defaultBudget(
  runs: ReadonlyArray<Unplayed & { readonly count: number; readonly judge?: Judge | undefined }>,
  host: Host,
): Budget {
  const payers = runs.flatMap(({ judge, ...run }) => {
    const played = { ...run, models: modelsCalledIn(run.config, host) };
    if (!judge) return [played];
    // A judge is taken to use as much as one seat does.
    const { seats: _seats, price: _price, embeddings: _embeddings, ...rest } = run.config;
    const config: RunConfig = { ...rest, model: judge.model, ...(judge.price && { price: judge.price }) };
    return [played, { ...run, config, models: [judge.model] }];
  });
  const forecasts = payers.map((run) => {
    const { config, count, models } = run;
    const isPaid = (model: string): boolean => costsMoney(model, config, host);
    const isPriced = (model: string): boolean =>
      isFree(config, model) || priceOf(config, model) !== undefined || hasListedPrice(model, host);
    const { embeddings } = config;
    const paid = models.some(isPaid)
      ? assumedUse(run, host, models.filter(isPaid)).filter(({ costUsd }) => costUsd !== 0)
      : [];
    return {
      isPriced:
        models.every(isPriced) &&
        (!embeddings || embeddings.price !== undefined || isPriced(embeddings.model)),
      usd: count * sum(paid, ({ costUsd }) => costUsd ?? 0),
      tokens: count * sum(paid, ({ tokens }) => tokens),
    };
  });
  const tokens = Math.ceil(TIMES_THE_FORECAST * sum(forecasts, (each) => each.tokens));
  if (tokens === 0) return {};
  if (!forecasts.every(({ isPriced }) => isPriced)) return { tokens };
  return { usd: Math.ceil(100 * TIMES_THE_FORECAST * sum(forecasts, ({ usd }) => usd)) / 100 };
}

/** Gives a paid run that has no limit on spending the default one, and tells the user. `days` are a fork's own. */
export function withDefaultLimit(
  setup: RunSetup,
  given: unknown,
  host: Host,
  days?: number,
): { readonly setup: RunSetup; readonly defaultLimits?: Limits } {
  const { config } = setup;
  if (!host.listedCost || namesSpendingLimit(config.limits)) return { setup };
  const budget = defaultBudget([{ config, days, count: 1 }], host);
  const { usd, tokens } = budget;
  if (usd === undefined && tokens === undefined) return { setup };
  const defaultLimits = usd === undefined ? { paidTokens: tokens } : { costUsd: usd };
  if (replacesDefault(given, defaultLimits)) return { setup };
  host.warn?.(
    `No cost limit was given, so a run pauses at ${describeBudget(budget)}, three times its forecast. "limits.${Object.keys(defaultLimits)[0]}" sets another, and null lifts it.`,
  );
  return {
    setup: { ...setup, config: { ...config, limits: { ...config.limits, ...defaultLimits } } },
    defaultLimits,
  };
}

/** Gives the limits without those that are still at their default values. */
export function withoutDefaults(limits: Limits, defaultLimits: Limits): Limits {
  const named = Object.entries(limits).filter(
    ([name, value]) => defaultLimits[name as keyof Limits] !== value,
  );
  return Object.fromEntries(named);
}
