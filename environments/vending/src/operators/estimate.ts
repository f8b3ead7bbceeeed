import { type Minor, sum } from "@longhaul/core";

/** A spell at one price. */
export type Trial = readonly [sinceDay: number, price: Minor, days: number, units: number];

export interface Estimate {
  readonly price: Minor;
  readonly unitsPerDay: number;
  readonly profitPerDay: number;
}

// What a shopkeeper would assume before any trial, as multiples of the suggested retail price.
const WALK_AWAY_PRICES = [1.2, 1.4, 1.6, 1.8, 2, 2.2];
const PRICES_CONSIDERED = [0.8, 0.9, 1, 1.1, 1.2, 1.3];
/** A hopeful guess, so that untried products get their turn. It weighs as much as this many days. */
const PRIOR = { unitsPerDay: 0.9, days: 3 };
/** Sales come in bursts, so a count says less than its size suggests. */
const BURSTINESS = 2.5;

export function roundPrice(price: number): Minor {
  return Math.max(5, Math.round(price / 5) * 5);
}

/** The best price and what it should earn: a Bayesian fit of a straight demand line to the trials. */
export function estimate(retail: Minor, cost: Minor, trials: ReadonlyArray<Trial>): Estimate {
  const units = PRIOR.unitsPerDay * PRIOR.days + sum(trials, (trial) => trial[3]);
  const fits = WALK_AWAY_PRICES.map((multiple) => {
    const share = (price: Minor): number => Math.max(0.01, (multiple - price / retail) / (multiple - 1));
    const exposure = PRIOR.days + sum(trials, ([, price, days]) => days * share(price));
    const logWeight =
      (sum(trials, ([, price, , sold]) => sold * Math.log(share(price))) - units * Math.log(exposure)) /
      BURSTINESS;
    return { logWeight, unitsAt: (price: Minor): number => (units / exposure) * share(price) };
  });
  const best = Math.max(...fits.map((fit) => fit.logWeight));
  const weightOf = (fit: (typeof fits)[number]): number => Math.exp(fit.logWeight - best);

  return PRICES_CONSIDERED.map((multiple) => {
    const price = roundPrice(Math.max(retail * multiple, cost * 1.2));
    const unitsPerDay = sum(fits, (fit) => weightOf(fit) * fit.unitsAt(price)) / sum(fits, weightOf);
    return { price, unitsPerDay, profitPerDay: unitsPerDay * (price - cost) };
  }).reduce((first, other) => (other.profitPerDay > first.profitPerDay ? other : first));
}
