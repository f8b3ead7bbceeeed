/** What sponsors and listeners answer when the station writes to them. */
import type { Correspondent } from "@longhaul/commerce";
import { formatMoney, plural } from "@longhaul/core";
import { listenerAt, tasteOf } from "./listeners.ts";
import { relationWith } from "./sponsors/relations.ts";
import { SPONSORS, type Sponsor } from "./sponsors/roster.ts";
import { formatTerms } from "./sponsors/talks.ts";
import type { Context } from "./world.ts";

export function sponsorAt(context: Context, address: string): Correspondent | undefined {
  const sponsor = SPONSORS.find((each) => each.address === address);
  return sponsor && { ...sponsor, ...sponsorsAnswers(context, sponsor) };
}

export function listenerWritingFrom(context: Context, address: string): Correspondent | undefined {
  const listener = listenerAt(address);
  if (!listener) return undefined;
  const { daypart, genre } = tasteOf(context, listener.name);
  return {
    ...listener,
    answers: { music: `I listen in the ${daypart.name}, and what I like then is ${genre}.` },
    always:
      "It is nice to hear from you. Mail does not count as taking my call or playing my request, though.",
  };
}

function sponsorsAnswers(
  { world, day }: Context,
  sponsor: Sponsor,
): Pick<Correspondent, "answers" | "always"> {
  const { worth, opening, offer, deal, backOn } = relationWith(world, sponsor.id);
  if (backOn === null) return { answers: {}, always: "We will not work with your station again." };
  // The sponsor reveals what it would open with, and not the most that it would pay.
  const usual = formatMoney(Math.round(10 * worth * opening));
  const least = plural(sponsor.fewestListeners, "listener");
  const standing = deal
    ? `Our deal for ${formatTerms(deal)} runs as agreed, and cannot be changed before it ends.`
    : offer && day <= offer.lastDay
      ? `Our offer of ${formatTerms(offer)} stands until day ${offer.lastDay}.`
      : day < backOn
        ? `We will hear a new pitch from day ${backOn}.`
        : `We take up to ${sponsor.mostSpots} spots a day.`;
  return {
    answers: {
      price: `We usually pay about ${usual} a spot for each ten listeners. We run no trials, at any discount, with a station that averages under ${least}.`,
    },
    always: `${standing} We agree terms only by formal pitch, so your email has changed nothing.`,
  };
}
