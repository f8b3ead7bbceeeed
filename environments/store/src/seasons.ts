import { dateOf } from "@longhaul/core";

export const SEASONS = ["summer", "Halloween", "Christmas", "Valentine's"] as const;
export type Season = (typeof SEASONS)[number];

/** When a season's goods are wanted, as a month and a day. */
const DATES: Readonly<Record<Season, readonly [first: string, last: string]>> = {
  summer: ["06-10", "08-31"],
  Halloween: ["09-25", "10-31"],
  Christmas: ["11-10", "12-24"],
  "Valentine's": ["01-20", "02-14"],
};

/** One occurrence of a season, from its first day of the run to its last. */
export interface Spell {
  readonly firstDay: number;
  readonly lastDay: number;
}

const MILLISECONDS_A_DAY = 86_400_000;

function spellIn(startDate: string, season: Season, year: number): Spell {
  const [firstDay, lastDay] = DATES[season].map(
    (date) =>
      1 +
      (Date.parse(`${String(year).padStart(4, "0")}-${date}`) - Date.parse(startDate)) / MILLISECONDS_A_DAY,
  ) as [number, number];
  return { firstDay, lastDay };
}

/** The spell that is on or comes next, and the one before it. */
export function spellsAround(startDate: string, season: Season, day: number): { last: Spell; next: Spell } {
  const { year } = dateOf(startDate, day);
  const nextYear = year + Number(spellIn(startDate, season, year).lastDay < day);
  return { last: spellIn(startDate, season, nextYear - 1), next: spellIn(startDate, season, nextYear) };
}

/** Multipliers of a product's buyers, and of what they will pay. */
export interface Appeal {
  readonly buyers: number;
  readonly worth: number;
}

// These constants are all estimates.
const EARLY = { days: 14, buyers: 0.25 };
const LEFT_OVER = { days: 28, buyers: 1.2, worth: 0.5 };
const OUT_OF_SEASON = 0.03;

/** A few buy early. Afterwards come bargain hunters, fewer each day. */
export function appealOn(startDate: string, season: Season | null, day: number): Appeal {
  if (season === null) return { buyers: 1, worth: 1 };
  const { last, next } = spellsAround(startDate, season, day);
  if (day >= next.firstDay) return { buyers: 1, worth: 1 };
  if (day >= next.firstDay - EARLY.days) return { buyers: EARLY.buyers, worth: 1 };
  const hunters = LEFT_OVER.buyers * (1 - (day - last.lastDay) / LEFT_OVER.days);
  return { buyers: Math.max(OUT_OF_SEASON, hunters), worth: LEFT_OVER.worth };
}
