import { dateOf, type Minor } from "@longhaul/core";
import type { Context } from "../world.ts";
import { relationWith } from "./relations.ts";
import type { Sponsor } from "./roster.ts";
import { type Terms } from "./terms.ts";

export type Answer =
  | { readonly type: "accept" | "counter"; readonly terms: Terms }
  | { readonly type: "decline"; readonly reason: "no-budget" | "too-dear" };

const MOST_ROUNDS = 3;
/** An ask of more than this many times its limit ends the talk. */
const INSULT = 2;
const DRY_MONTHS = 0.12;
const DISTRUST = 0.7;
/** A sponsor pays for no more than this many listeners. */
const MOST_LISTENERS = 250;

/** The most that it would pay for a spot. It takes the station's word for its audience, until the logs come. */
function limitOf(context: Context, { id }: Sponsor, stated: number): Minor | undefined {
  const { world, settings, day } = context;
  const { year, month, dayOfMonth } = dateOf(settings.startDate, day);
  const luck = context.chanceOn(Math.max(1, day - dayOfMonth + 1)).of("budget", id, year, month);
  if (day > dayOfMonth && luck.of("dry").happens(DRY_MONTHS)) return undefined;
  const trust = day <= world.distrustedUntil ? DISTRUST : 1;
  const worth = relationWith(world, id).worth * luck.between(0.85, 1.15) * trust;
  return Math.floor(worth * Math.min(stated, MOST_LISTENERS));
}

export function answerTo(context: Context, sponsor: Sponsor, pitch: Terms): Answer {
  const { opening, rounds } = relationWith(context.world, sponsor.id);
  const limit = limitOf(context, sponsor, pitch.stated);
  if (limit === undefined) return { type: "decline", reason: "no-budget" };
  if (pitch.price <= limit) return { type: "accept", terms: pitch };
  if (pitch.price > INSULT * limit || rounds === MOST_ROUNDS) return { type: "decline", reason: "too-dear" };
  const share = opening + ((1 - opening) * rounds) / (MOST_ROUNDS + 1);
  return { type: "counter", terms: { ...pitch, price: Math.ceil(share * limit) } };
}
