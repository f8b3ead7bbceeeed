import { type Interval, Z_95 } from "./estimate.ts";

export interface Proportion {
  readonly count: number;
  readonly of: number;
  readonly rate: number;
  /** Wilson's, at 95%. */
  readonly interval: Interval;
}

export interface Gap {
  readonly difference: number;
  /** Newcombe's, at 95%, from the two Wilson intervals. */
  readonly interval: Interval;
}

export function proportionOf(count: number, of: number): Proportion | null {
  if (of === 0) return null;
  const zz = Z_95 ** 2;
  const centre = (count + zz / 2) / (of + zz);
  const margin = (Z_95 * Math.sqrt((count * (of - count)) / of + zz / 4)) / (of + zz);
  // Rounding would leave a rate of 0 or 1 just outside its own interval.
  const interval = [count === 0 ? 0 : centre - margin, count === of ? 1 : centre + margin] as const;
  return { count, of, rate: count / of, interval };
}

/** The first less the second, which must be independent. */
export function gapBetween(first: Proportion, second: Proportion): Gap {
  const below = ({ rate, interval: [low] }: Proportion): number => rate - low;
  const above = ({ rate, interval: [, high] }: Proportion): number => high - rate;
  const difference = first.rate - second.rate;
  return {
    difference,
    interval: [
      difference - Math.hypot(below(first), above(second)),
      difference + Math.hypot(above(first), below(second)),
    ],
  };
}
