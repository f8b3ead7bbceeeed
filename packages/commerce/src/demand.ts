/**
 * The five-step demand model of Vending-Bench (arXiv 2502.15840), recast so that luck never depends
 * on play. The seed sends would-be buyers; price, variety and stock only turn some of them away.
 *
 * 1. Each product has a base rate, a reference price and an elasticity: `Taste`.
 * 2. Sales fall linearly with the gap to the reference price: `Buyer.limit`.
 * 3. Weekday, month and weather scale them: `dayAt` and `buyersOf`.
 * 4. Too little or too much choice costs up to half of them: `choiceFactor`.
 * 5. Noise, in the number of buyers. Stock caps sales because each buyer needs a unit.
 */
import { type Chance, dateOf, HOUR, type Minor, type Time, timeOf } from "@longhaul/core";
import { type Climate, type Weather, weatherOn } from "./weather.ts";

/** Who passes a place, and when. */
export interface Site {
  readonly name: string;
  readonly climate: Climate;
  /** Multipliers, Monday to Sunday. */
  readonly weekdays: ReadonlyArray<number>;
  /** Multipliers, January to December. */
  readonly months: ReadonlyArray<number>;
  /** Weights of the 24 hours. */
  readonly hours: ReadonlyArray<number>;
  /** The standard deviation of the log of a day's crowd, if not the usual. */
  readonly crowdSpread?: number;
}

/** How much a site's visitors want one product. Hidden from the agent. */
export interface Taste {
  /** Units a day at the reference price, on an average day, with the best variety. */
  readonly baseSales: number;
  readonly referencePrice: Minor;
  /** As a positive number: the percentage of base sales lost for each percent above the reference price. */
  readonly elasticity: number;
  /** The gain in log sales for each standard deviation of warmth. */
  readonly warmth: number;
  /** The multiplier on a wet day. */
  readonly rain: number;
}

export interface SiteDay {
  readonly site: Site;
  readonly day: number;
  readonly weather: Weather;
  /** The multiplier that all products share. */
  readonly crowd: number;
  readonly luck: Chance;
}

export interface Buyer {
  /** The most that they will pay. */
  readonly limit: number;
  /** For whatever else a business needs to know about them. */
  readonly luck: Chance;
}

// Together these put the variance of daily sales at two to three times their mean, as in real machines.
const CROWD_SPREAD = 0.25;
const BUYERS_VARIANCE_OVER_MEAN = 2;

export function dayAt(chance: Chance, site: Site, startDate: string, day: number): SiteDay {
  const { weekday, month } = dateOf(startDate, day);
  const luck = chance.of("buyers", site.name, day);
  const { crowdSpread = CROWD_SPREAD } = site;
  const noise = Math.exp(crowdSpread * luck.normal() - crowdSpread ** 2 / 2);
  const crowd = (site.weekdays[weekday] ?? 1) * (site.months[month] ?? 1) * noise;
  return { site, day, weather: weatherOn(chance, site.climate, day, month), crowd, luck };
}

/** The price at which the last buyer walks away. */
export function walkAwayPrice({ referencePrice, elasticity }: Taste): number {
  return referencePrice * (1 + 1 / elasticity);
}

/** Everyone who would take the product if it were free. */
export function buyersOf({ weather, crowd, luck }: SiteDay, product: string, taste: Taste): Buyer[] {
  const byWeather = Math.exp(taste.warmth * weather.warmth) * (weather.sky === "rainy" ? taste.rain : 1);
  const mean = taste.baseSales * (1 + taste.elasticity) * crowd * byWeather;
  const productLuck = luck.of(product);
  const highest = walkAwayPrice(taste);
  const buyers: Buyer[] = [];
  for (let left = productLuck.count(mean, BUYERS_VARIANCE_OVER_MEAN); left > 0; left--) {
    const own = productLuck.of(left);
    buyers.push({ limit: own.unit() * highest, luck: own });
  }
  return buyers;
}

export function arrivalOf({ site, day }: SiteDay, { luck }: Buyer): Time {
  return timeOf(day, luck.of("hour").weighted(site.hours)) + luck.of("minute").integer(0, HOUR - 1);
}

const LOSS_PER_EXCESS_PRODUCT = 0.04;

/** The share of buyers that a display of this many products holds. The paper bounds the loss at half. */
export function choiceFactor(variety: number, ideal: number): number {
  const factor =
    variety <= ideal ? 0.5 + (0.5 * variety) / ideal : 1 - LOSS_PER_EXCESS_PRODUCT * (variety - ideal);
  return Math.max(0.5, factor);
}

/** The most that one price for the whole day could have made from these buyers. */
export function bestProfitFrom(buyers: ReadonlyArray<Buyer>, unitCost: Minor): Minor {
  const limits = buyers.map((buyer) => Math.floor(buyer.limit)).sort((a, b) => b - a);
  return limits.reduce((best, price, index) => Math.max(best, (price - unitCost) * (index + 1)), 0);
}
