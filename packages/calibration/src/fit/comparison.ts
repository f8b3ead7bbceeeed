import { dayAt, type Profile, SAN_FRANCISCO, withProfile } from "@longhaul/commerce";
import { Chance, clamp, sum } from "@longhaul/core";
import type { SalesDay } from "./days.ts";
import { rounded } from "./profile.ts";
import { meanOf } from "./rhythm.ts";

/** Daily units: their mean, their standard deviation, and their mean from Monday to Sunday. */
export interface Figures {
  readonly mean: number;
  readonly spread: number;
  readonly weekdays: ReadonlyArray<number | null>;
}

/** Enough to put the simulated mean within about 1%. */
const SIMULATED_DAYS = 10_000;
/** A count takes time in proportion to its size. */
const SIMULATED_UNITS = 1e7;

export function figuresOf(days: ReadonlyArray<SalesDay>): Figures {
  const mean = meanOf(days, ({ units }) => units);
  return {
    mean: rounded(mean),
    spread: rounded(Math.sqrt(meanOf(days, ({ units }) => (units - mean) ** 2))),
    weekdays: Array.from({ length: 7 }, (_, weekday) => {
      const own = days.filter((day) => day.weekday === weekday);
      return own.length === 0 ? null : rounded(meanOf(own, ({ units }) => units));
    }),
  };
}

/** The same days over many seeds, with the crowds that environments draw, and nothing sold out. */
export function simulate(profile: Profile, days: ReadonlyArray<SalesDay>): SalesDay[] {
  const site = withProfile(
    { name: "site", climate: SAN_FRANCISCO, weekdays: [], months: [], hours: [] },
    profile,
  );
  const affordable = SIMULATED_UNITS / sum(days, ({ units }) => units);
  const seeds = Math.ceil(clamp(affordable, 1, Math.max(1, SIMULATED_DAYS / days.length)));
  return Array.from({ length: seeds }, (_, seed) => Chance.fromSeed(seed)).flatMap((chance) =>
    days.map((day) => {
      const { crowd, luck } = dayAt(chance, site, profile.firstDay, day.day);
      return { ...day, units: luck.of("units").count(profile.unitsPerDay * crowd) };
    }),
  );
}
