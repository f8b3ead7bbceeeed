import { MAIL_HOUR, receiveMail, sentSince, textOfMail } from "@longhaul/commerce";
import { DAY, type Refusal, refuse, struck, type Time, unknownName } from "@longhaul/core";
import type { Context } from "../world.ts";

export const SEATS = ["alder", "birch", "cedar", "dogwood", "elm", "fir", "ginkgo", "hazel"];

/** With this in its briefing, a scripted player has prices and words of its own, and answers any mail. */
export const OWN_WAYS = "Each business has its own ways.";

export const companyOf = (seat: string): string => `${seat.charAt(0).toUpperCase()}${seat.slice(1)} Vending`;
export const addressOf = (seat: string): string => `office@${seat}vending.com`;

export function rivalsInPlay({ rivals }: Context): Context[] {
  return rivals.filter(({ isInPlay }) => isInPlay);
}

/** Finds a rival by its address, its company's name or the first word of that name. */
export function rivalCalled(context: Context, name: string): Context | Refusal {
  const rivals = rivalsInPlay(context);
  const wanted = name.trim().toLowerCase();
  const meant = rivals.find(({ seat }) =>
    [seat, companyOf(seat).toLowerCase(), addressOf(seat)].includes(wanted),
  );
  return (
    meant ??
    refuse(
      unknownName(
        "competitor",
        name,
        rivals.map(({ seat }) => addressOf(seat)),
      ),
    )
  );
}

export function deliverMail(context: Context, since: Time): void {
  if (!struck(MAIL_HOUR, since, context.now)) return;
  for (const mail of sentSince(context, context.now - DAY)) {
    const { address, subject } = mail;
    const rival = context.rivals.find(({ seat }) => addressOf(seat) === address);
    if (rival?.isInPlay)
      receiveMail(rival, { address: addressOf(context.seat), subject, body: textOfMail(mail) });
    else if (rival)
      receiveMail(context, {
        address,
        subject: `Automatic reply: ${subject}`,
        body: `${companyOf(rival.seat)} has closed.`,
      });
  }
}
