import { sum } from "./data.ts";
import { invariant } from "./errors.ts";

type Key = string | number;

/**
 * Luck as a hash of a seed and a path of keys, such as `chance.of("delay", supplier, day)`.
 *
 * There is no stream: one path always gives the same draw, whatever was drawn before it. Give each
 * draw a path of its own, and never key one on a count of the agent's actions.
 *
 * The project owns the hash and the samplers so that no upgrade of a library can shift a run.
 */
export class Chance {
  private readonly high: number;
  private readonly low: number;

  private constructor(high: number, low: number) {
    this.high = high;
    this.low = low;
  }

  static fromSeed(...keys: Key[]): Chance {
    return new Chance(0x243f6a88, 0x13198a2e).of(...keys);
  }

  of(...keys: Key[]): Chance {
    let high = this.high;
    let low = this.low;
    for (const key of keys) {
      const text = String(key);
      // The step past the last character absorbs -1, so that ("ab", "c") and ("a", "bc") differ.
      for (let index = 0; index <= text.length; index++) {
        high = scramble(high ^ (index < text.length ? text.charCodeAt(index) : -1));
        low = scramble(low + high);
        high = (high + low) | 0;
      }
    }
    return new Chance(high, low);
  }

  /** Draws a uniform number strictly between 0 and 1. */
  unit(): number {
    return ((this.high >>> 6) * 2 ** 26 + (this.low >>> 6) + 0.5) / 2 ** 52;
  }

  happens(probability: number): boolean {
    return this.unit() < probability;
  }

  between(lowest: number, highest: number): number {
    return lowest + this.unit() * (highest - lowest);
  }

  /** Draws a whole number, with both ends included. */
  integer(lowest: number, highest: number): number {
    return Math.floor(this.between(lowest, highest + 1));
  }

  pick<T>(items: ReadonlyArray<T>): T {
    invariant(items.length > 0, "a pick needs something to pick from");
    return items[this.integer(0, items.length - 1)] as T;
  }

  /** Draws an index in proportion to its weight. */
  weighted(weights: ReadonlyArray<number>): number {
    let left = this.unit() * sum(weights, (weight) => weight);
    const index = weights.findIndex((weight) => (left -= weight) < 0);
    return index === -1 ? weights.length - 1 : index;
  }

  shuffle<T>(items: ReadonlyArray<T>): T[] {
    return items
      .map((item, index) => ({ item, rank: this.of(index).unit() }))
      .toSorted((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }

  /** Draws a standard normal number, by Box and Muller's transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.unit())) * Math.cos(2 * Math.PI * this.of("angle").unit());
  }

  /** Draws a count: Poisson when the variance equals the mean, and negative binomial when it is larger. */
  count(mean: number, varianceOverMean = 1): number {
    if (mean <= 0) return 0;
    // The chance of zero underflows for large means. Both families are closed under addition.
    if (mean > 500) {
      return sum([0, 1], (half) => this.of("half", half).count(mean / 2, varianceOverMean));
    }
    const excess = varianceOverMean - 1;
    let mass = Math.exp(excess > 0 ? (-mean * Math.log(varianceOverMean)) / excess : -mean);
    let left = this.unit() - mass;
    let count = 0;
    while (left > 0 && mass > 0) {
      mass *= (mean + count * excess) / (varianceOverMean * (count + 1));
      left -= mass;
      count++;
    }
    return count;
  }
}

/** The 32-bit finaliser of MurmurHash3. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
