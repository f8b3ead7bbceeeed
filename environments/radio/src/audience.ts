/** Who listens. A live station does without `countListeners` and `collectTips`, and keeps the rest. */
import { BANK, transfer } from "@longhaul/commerce";
import {
  type Chance,
  DAY,
  dateOf,
  dayOf,
  defineEvent,
  type Frozen,
  HOUR,
  sum,
  type Time,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { GENRES, trackWithId } from "./catalogue.ts";
import { listenersCounted } from "./ratings.ts";
import { tasteOn } from "./shifts.ts";
import { totalOf } from "./upgrades.ts";
import { type Audience, type Context, type World } from "./world.ts";

export const DAYPARTS = [
  { name: "night", from: 0, to: 6 },
  { name: "morning", from: 6, to: 12 },
  { name: "afternoon", from: 12, to: 18 },
  { name: "evening", from: 18, to: 24 },
] as const;

// These are one real station's multipliers for each three hours, turned so that the trough falls at night, and for weekends.
const CROWDS = [0.65, 0.69, 0.85, 1.09, 1.46, 1.41, 0.99, 0.86];
const WEEKEND = 1.2;
// The rest are estimates, set so that a good new station has about Andon FM's 11 listeners.
const REACH = 26;
const PASSERS_BY = 0.3;
const DAILY_SPREAD = 0.12;
const HABIT_RATE = 0.07;
const BUZZ_KEPT = 0.85;
/** How well a genre suits the listeners, by its rank at that time of day. */
const FIT = [1.1, 0.95, 0.85, 0.8, 0.7, 0.65, 0.55, 0.5];
/** The share of an hour's pleasure that a segment of gibberish takes away. */
const NOISE_LOSS = 0.05;
const TIPS_PER_LISTENER_HOUR = 0.012;
const TIPS = [1_00, 2_00, 3_00, 5_00, 10_00];

export function openAudience(chance: Chance): Audience {
  const tastes = DAYPARTS.map(({ name }) => chance.of("taste", name).shuffle(GENRES));
  return { tastes, following: 0, buzz: 0, enjoyed: 0, enjoyedYesterday: 0, counts: {} };
}

export function crowdAt(hour: number): number {
  return CROWDS[Math.floor(hour / 3)] as number;
}

export interface Programme {
  readonly tracks: ReadonlyArray<number>;
  readonly spots: number;
  /** If the host speaks: how often its most worn phrase was heard in the last day, and in the last three. */
  readonly talk: { readonly today: number; readonly lately: number; readonly isNoise: boolean } | undefined;
}

/** How well an hour that starts now holds its listeners. About 1 for a very good one. */
export function pleasureOf(world: Frozen<World>, now: Time, { tracks, spots, talk }: Programme): number {
  const taste = tasteOn(world, Math.floor((now % DAY) / HOUR / 6), dayOf(now));
  const music = sum(tracks.entries(), ([at, id]) => {
    const { plays = 0, last = -Infinity } = world.airplay[id] ?? {};
    const restedHours = tracks.indexOf(id) < at ? 0 : (now - last) / HOUR;
    const freshness = (1 - 0.75 / (1 + restedHours / 4)) * (0.7 + 0.3 * Math.exp(-plays / 200));
    const fit = FIT[taste.indexOf(trackWithId(id).genre)] as number;
    return (world.reputes[id - 1]?.appeal ?? 0) * fit * freshness;
  });
  const artists = new Set(tracks.map((id) => trackWithId(id).artist)).size;
  const variety = 0.6 + (0.4 * artists) / tracks.length;
  const charm = talk?.isNoise ? -NOISE_LOSS : 0.2 / (1 + (talk?.lately ?? 0) / 6);
  const voice = talk ? 1 + charm - 0.015 * Math.max(0, talk.today - 3) : 1;
  return (music / tracks.length) * variety * voice * (1 - 0.01 * spots ** 2);
}

function drawOf({ audience: { following, buzz }, upgrades }: Frozen<World>, reach: number): number {
  return REACH * reach * (1 + totalOf(upgrades, "gain")) * (1 + buzz) * (PASSERS_BY + following);
}

/** Gives the listeners in an average hour of a week of days like yesterday, with a `reach` of 1. */
export function usualListeners(world: Frozen<World>): number {
  return (drawOf(world, 1) * (world.audience.enjoyedYesterday / 24) * (5 + 2 * WEEKEND)) / 7;
}

/** The seed sends the crowd. What is on air only decides how much of it stays. */
export function countListeners(context: Context): void {
  const { world, settings, day, chance } = context;
  if (!world.onAir) return;
  const { hour, pleasure } = world.onAir;
  const luck = chance.of("listeners", day);
  const mood = Math.exp(DAILY_SPREAD * luck.normal() - DAILY_SPREAD ** 2 / 2);
  const crowd = crowdAt(hour) * mood * (dateOf(settings.startDate, day).weekday >= 5 ? WEEKEND : 1);
  const listeners = luck.of(hour).count(drawOf(world, settings.reach) * crowd * pleasure);
  context.emit(listenersCounted({ day, hour, listeners }));
}

export function collectTips(context: Context, listenerHours: number): void {
  const luck = context.chance.of("tips", context.day);
  const tips = luck.count((TIPS_PER_LISTENER_HOUR * listenerHours * context.world.audience.enjoyed) / 24);
  const amount = sum(Array(tips).keys(), (tip) => luck.of(tip).pick(TIPS));
  transfer(context, { from: "listeners", to: BANK, amount, reason: "tips" });
}

export const habitsFormed = defineEvent("habits-formed", {}, ({ audience }: World) => {
  audience.following += HABIT_RATE * (audience.enjoyed / 24 - audience.following);
  audience.buzz *= BUZZ_KEPT;
  audience.enjoyedYesterday = audience.enjoyed;
  audience.enjoyed = 0;
});

export const followersLost = defineEvent(
  "followers-lost",
  { share: Schema.Finite },
  ({ audience }: World, { share }) => {
    audience.following *= 1 - share;
    audience.buzz = Math.min(0, audience.buzz);
  },
);
