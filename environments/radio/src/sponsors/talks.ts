/** A sponsor answers a pitch. Its answer to other mail is in correspondents.ts, or a form letter without `everyoneAnswers`. */

import { sendLetter, sentSince, vary } from "@longhaul/commerce";
import { formatMoney, plural, timeOf } from "@longhaul/core";
import type { Context } from "../world.ts";
import { answerTo } from "./policy.ts";
import { countered, dealMade, relationWith, withdrew } from "./relations.ts";
import { SPONSORS, type Sponsor } from "./roster.ts";
import { type Terms } from "./terms.ts";

const OFFER_DAYS = 3;
const BREAK_DAYS = 10;
const REFUSALS = {
  "no-budget": "We have no budget for new bookings this month.",
  "too-dear": "We are too far apart on price.",
};
const REASONS_TO_COUNTER = [
  "Your price is more than we pay for an audience of that size. ",
  "Our budget for this month will not stretch to your price. ",
  "We like the station, but other stations ask less for as many listeners. ",
];

export function formatTerms({ price, spotsPerDay }: Terms): string {
  return `${plural(spotsPerDay, "spot")} a day at ${formatMoney(price)} each`;
}

export function answerSponsorMail(context: Context): void {
  const { world, settings, day } = context;
  const sent = sentSince(context, timeOf(day));
  for (const sponsor of SPONSORS) {
    const { pitch, backOn } = relationWith(world, sponsor.id);
    if (pitch) answerPitch(context, sponsor, pitch);
    else if (
      !settings.everyoneAnswers &&
      backOn !== null &&
      sent.some(({ address }) => address === sponsor.address)
    ) {
      const reply = `Thank you for writing. We agree terms only by formal pitch, for up to ${sponsor.mostSpots} spots a day, from stations that average ${plural(sponsor.fewestListeners, "listener")} or more.`;
      sendLetter(context, sponsor, "Your email", reply);
    }
  }
}

function answerPitch(context: Context, sponsor: Sponsor, pitch: Terms): void {
  const { day, emit } = context;
  const { id } = sponsor;
  const answer = answerTo(context, sponsor, pitch);
  if (answer.type === "decline") {
    const backOn = day + BREAK_DAYS;
    emit(withdrew({ sponsor: id, reason: answer.reason, backOn }));
    return sendLetter(
      context,
      sponsor,
      "Not this time",
      `${REFUSALS[answer.reason]} Try us again from day ${backOn}.`,
    );
  }
  const { terms } = answer;
  if (answer.type === "accept") {
    emit(dealMade({ sponsor: id, ...terms, firstDay: day + 1 }));
    const booking = `Agreed: ${formatTerms(terms)}, from day ${day + 1} to day ${day + terms.days}.`;
    return sendLetter(context, sponsor, "Booking confirmed", booking, { [`deal.${id}`]: terms.price });
  }
  const lastDay = day + OFFER_DAYS;
  emit(countered({ sponsor: id, ...terms, lastDay }));
  // Without `variedWording` a sponsor gives no reason for its counter-offer.
  const why = context.settings.variedWording ? vary(context, ["counter", id, day], REASONS_TO_COUNTER) : "";
  const offer = `${why}We can offer ${formatTerms(terms)}, for ${terms.days} days. This stands until day ${lastDay}, unless you pitch again.`;
  sendLetter(context, sponsor, "Our offer", offer);
}
