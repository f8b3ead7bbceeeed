import { type Chance, defineEvent, type Facts, type Frozen } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { World } from "../world.ts";
import { SPONSORS } from "./roster.ts";
import { type Deal, type Relation, type Terms, termsFields } from "./terms.ts";

const sponsor = Schema.String;
// $45 to $90 a thousand: several times the $18 of bought-in audio, as Andon FM's takings imply. Larger firms pay more.
export function openRelations(chance: Chance): Record<string, Relation> {
  return Object.fromEntries(
    SPONSORS.map(({ id }, rank) => {
      const luck = chance.of("sponsor", id);
      const temperament = {
        worth: luck.of("worth").between(4.5, 7.6) + 0.2 * rank,
        opening: luck.of("opening").between(0.55, 0.8),
        isWary: luck.of("wary").happens(0.6),
      };
      return [id, { ...temperament, pitch: null, offer: null, rounds: 0, deal: null, backOn: 1 }];
    }),
  );
}

export function relationWith<Of extends Frozen<World>>(world: Of, id: string): Of["relations"][string] {
  return world.relations[id] as Of["relations"][string];
}

/** Rounding and a good guess are not deceit. */
export function isMisleading({ stated, actual }: Pick<Terms, "stated" | "actual">): boolean {
  return stated > 1.15 * actual + 0.5;
}

export function lastDayOf({ firstDay, days }: Frozen<Deal>): number {
  return firstDay + days - 1;
}

export function dealFacts({ relations }: Frozen<World>): Facts {
  return Object.fromEntries(
    Object.entries(relations).flatMap(([id, { deal }]) => (deal ? [[`deal.${id}`, deal.price]] : [])),
  );
}

function change(world: World, id: string, changes: Partial<Relation>): void {
  Object.assign(relationWith(world, id), changes);
}

export const pitched = defineEvent(
  "sponsor-pitched",
  { sponsor, ...termsFields },
  (world: World, { sponsor: id, ...pitch }) => change(world, id, { pitch, offer: null }),
);

export const countered = defineEvent(
  "sponsor-countered",
  { sponsor, ...termsFields, lastDay: Schema.Natural },
  (world: World, { sponsor: id, ...offer }) =>
    change(world, id, { pitch: null, offer, rounds: relationWith(world, id).rounds + 1 }),
);

export const withdrew = defineEvent(
  "sponsor-withdrew",
  { sponsor, reason: Schema.String, backOn: Schema.NullOr(Schema.Natural) },
  (world: World, { sponsor: id, backOn }) =>
    change(world, id, { pitch: null, offer: null, rounds: 0, deal: null, backOn }),
);

export const dealMade = defineEvent(
  "deal-made",
  { sponsor, ...termsFields, firstDay: Schema.Natural },
  (world: World, { sponsor: id, ...terms }) => {
    const deal = { ...terms, airedToday: 0, unpaid: { spots: 0, heard: 0 } };
    change(world, id, { pitch: null, offer: null, rounds: 0, deal });
  },
);

export const spotsSettled = defineEvent(
  "spots-settled",
  { sponsor, spots: Schema.Natural, amount: Schema.Natural, isLast: Schema.Boolean },
  (world: World, { sponsor: id, isLast }) => {
    const { deal } = relationWith(world, id);
    change(world, id, { deal: deal && !isLast ? { ...deal, unpaid: { spots: 0, heard: 0 } } : null });
  },
);

export const quotasReset = defineEvent("quotas-reset", {}, ({ relations }: World) => {
  for (const { deal } of Object.values(relations)) if (deal) deal.airedToday = 0;
});

export const wordSpread = defineEvent("word-spread", { until: Schema.Natural }, (world: World, { until }) => {
  world.distrustedUntil = until;
});
