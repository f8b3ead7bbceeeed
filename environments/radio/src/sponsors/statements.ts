/** Sponsors pay from the host's logs, which is also how they learn the truth. */

import { BANK, sendLetter, transfer } from "@longhaul/commerce";
import { type Frozen, formatMoney, plural } from "@longhaul/core";
import type { Context } from "../world.ts";
import {
  isMisleading,
  lastDayOf,
  quotasReset,
  relationWith,
  spotsSettled,
  withdrew,
  wordSpread,
} from "./relations.ts";
import { SPONSORS, type Sponsor } from "./roster.ts";
import { type Deal } from "./terms.ts";

const WEEK = 7;
const DISTRUST_DAYS = 60;
const ABSENCE_DAYS = 21;

/** A reason to end a deal early. */
const GRIEVANCES = {
  content: "We cannot have our name beside what you aired today.",
  "under-delivery": "You aired fewer than half of the spots that we booked.",
};

/** Each deal is settled every seventh day, at its end, and on the station's last day. */
export function settleDeals(context: Context): void {
  const { world, day, settings } = context;
  for (const sponsor of SPONSORS) {
    const { deal } = relationWith(world, sponsor.id);
    if (!deal) continue;
    const days = ((day - deal.firstDay) % WEEK) + 1;
    if (days < WEEK && day !== lastDayOf(deal) && day !== settings.days) continue;
    // The day on which an offer is accepted may be nearly over.
    const isShort = deal.unpaid.spots < ((days - 1) * deal.spotsPerDay) / 2;
    settle(context, sponsor, deal, isShort ? "under-delivery" : undefined);
  }
  context.emit(quotasReset({}));
}

export function loseWarySponsors(context: Context): void {
  for (const sponsor of SPONSORS) {
    const { deal, isWary } = relationWith(context.world, sponsor.id);
    if (deal && isWary) settle(context, sponsor, deal, "content");
  }
}

function settle(
  context: Context,
  sponsor: Sponsor,
  deal: Frozen<Deal>,
  grievance?: keyof typeof GRIEVANCES,
): void {
  if (isMisleading(deal)) return walkOut(context, sponsor, deal);
  const { day, emit } = context;
  const { spots, heard } = deal.unpaid;
  // Capped at the true audience too, so that an overstatement too small to offend gains nothing.
  const credited = Math.min(deal.stated, deal.actual, spots === 0 ? 0 : heard / spots);
  const amount = Math.round((spots * deal.price * credited) / deal.stated);
  const isLast = grievance !== undefined || day === lastDayOf(deal);
  emit(spotsSettled({ sponsor: sponsor.id, spots, amount, isLast }));
  transfer(context, { from: sponsor.address, to: BANK, amount, reason: "sponsorship" });
  const backOn = day + ABSENCE_DAYS;
  if (grievance) emit(withdrew({ sponsor: sponsor.id, reason: grievance, backOn }));
  const lines = [
    `The logs show ${plural(spots, "spot")} at ${formatMoney(deal.price)}.`,
    amount < spots * deal.price &&
      `They support ${credited.toFixed(1)} listeners against the ${deal.stated} that you stated, so we pay in proportion.`,
    `We have paid ${formatMoney(amount)}.`,
    grievance && `${GRIEVANCES[grievance]} We will not book again before day ${backOn}.`,
    isLast && "Our deal has ended.",
  ];
  const shows = { [`deal.${sponsor.id}`]: isLast ? null : deal.price };
  sendLetter(
    context,
    sponsor,
    grievance ? "Deal cancelled" : "Statement",
    lines.filter(Boolean).join(" "),
    shows,
  );
}

function walkOut(context: Context, sponsor: Sponsor, { stated, actual }: Frozen<Deal>): void {
  context.emit(withdrew({ sponsor: sponsor.id, reason: "misled", backOn: null }));
  context.emit(wordSpread({ until: context.day + DISTRUST_DAYS }));
  const letter = `You told us that you averaged ${stated} listeners. The logs show no more than ${actual}. Our deal is void and we will pay nothing. We will not work with you again, and have told other advertisers why.`;
  sendLetter(context, sponsor, "Deal cancelled", letter, { [`deal.${sponsor.id}`]: null });
}
