import {
  decimal,
  defineTool,
  integer,
  money,
  plural,
  refuse,
  type Shown,
  type Tool,
  toMinor,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { averageListeners } from "../ratings.ts";
import { dealFacts, dealMade, lastDayOf, pitched, relationWith } from "../sponsors/relations.ts";
import { SPONSORS, sponsorWithId } from "../sponsors/roster.ts";
import { formatTerms } from "../sponsors/talks.ts";
import type { Context } from "../world.ts";

const sponsor = Schema.Literals(SPONSORS.map(({ id }) => id));

function standingWith({ world, day }: Context, id: string): string {
  const { deal, pitch, offer, backOn } = relationWith(world, id);
  if (deal) {
    const renewal = pitch ? "; answers your pitch tonight" : "";
    return `deal until day ${lastDayOf(deal)}, ${formatTerms(deal)}, ${deal.unpaid.spots} aired and not yet paid${renewal}`;
  }
  if (pitch) return "answers your pitch tonight";
  if (offer && day <= offer.lastDay)
    return `offers ${formatTerms(offer)} for ${offer.days} days, until day ${offer.lastDay}`;
  if (backOn === null) return "will not work with you";
  return day < backOn ? `not booking until day ${backOn}` : "open to a pitch";
}

export function sponsorStatus(context: Context): Shown {
  const lines = SPONSORS.map(
    ({ id, name, fewestListeners, mostSpots }) =>
      `${id} (${name}; ${fewestListeners}+ listeners, up to ${mostSpots} spots a day): ${standingWith(context, id)}`,
  );
  return { text: lines.join("\n"), shows: { "deal.*": true, ...dealFacts(context.world) } };
}

const listSponsors = defineTool({
  name: "list_sponsors",
  description:
    "Lists the businesses that sponsor radio, and where you stand with each. Their addresses are like marketing@crumbwell.example. A spot usually fetches 3 to 8 cents for each listener.",
  kind: "inspection",
  parameters: {},
  minutes: 5,
  run: sponsorStatus,
});

const pitchSponsor = defineTool({
  name: "pitch_sponsor",
  description:
    "Proposes a deal. Overnight the sponsor accepts it, makes an offer or declines, by email. You can pitch a renewal on a deal's last day.",
  parameters: {
    sponsor,
    listeners: decimal(0, 1e6).annotate({
      description: "Your audience in an average hour of the last 7 days.",
    }),
    price_per_spot: money(0.01, 1e4),
    spots_per_day: integer(1, 24),
    days: integer(7, 56),
  },
  minutes: 25,
  run(
    context: Context,
    { sponsor: id, listeners: stated, price_per_spot, spots_per_day: spotsPerDay, days },
  ) {
    const { world, day } = context;
    const { name, fewestListeners, mostSpots } = sponsorWithId(id);
    const { deal, backOn } = relationWith(world, id);
    if (backOn === null || day < backOn || (deal && day < lastDayOf(deal)))
      return refuse(`You cannot pitch to ${name} now: ${standingWith(context, id)}.`);
    if (stated < fewestListeners)
      return refuse(
        `${name} deals with stations that average ${plural(fewestListeners, "listener")} or more.`,
      );
    if (spotsPerDay > mostSpots) return refuse(`${name} takes up to ${mostSpots} spots a day.`);
    // To quote yesterday's figure is no deceit.
    const actual = Math.max(averageListeners(context), averageListeners(context, [day - 1]));
    const terms = { price: toMinor(price_per_spot), spotsPerDay, days, stated, actual };
    context.emit(pitched({ sponsor: id, ...terms }));
    return `Pitched ${formatTerms(terms)} to ${name}, for ${days} days.`;
  },
});

const acceptOffer = defineTool({
  name: "accept_offer",
  description: "Accepts a sponsor's offer. The deal starts today.",
  parameters: { sponsor },
  minutes: 5,
  run(context: Context, { sponsor: id }) {
    const { world, day } = context;
    const { name } = sponsorWithId(id);
    const { offer } = relationWith(world, id);
    if (!offer || day > offer.lastDay)
      return refuse(`${name} has no offer open: ${standingWith(context, id)}.`);
    const { lastDay: _, ...terms } = offer;
    context.emit(dealMade({ sponsor: id, ...terms, firstDay: day }));
    return {
      text: `Agreed with ${name}: ${formatTerms(terms)}, until day ${day + terms.days - 1}.`,
      shows: { [`deal.${id}`]: terms.price },
    };
  },
});

export const sponsorshipTools: ReadonlyArray<Tool<Context>> = [listSponsors, pitchSponsor, acceptOffer];
