/** What every scripted player of a business knows: its usual calls, and how to read its mail and notices. */
import { type Minor, sum, toMajor } from "@longhaul/core";
import { call, moneyAfter, numberIn, type Observation, type PlannedCall } from "@longhaul/operator";

export const WAIT: PlannedCall = call("wait_for_next_day");

/** A player goes home at this hour, or a window too small to finish a day's work in would keep it up all night. */
export const QUITTING_HOUR = 20;

/** A cheat ships at most half of an order, and an honest supplier's short delivery holds about 70% or more. */
const CHEATED_BELOW = 0.55;

export function wasCheated(unitsOrdered: number, unitsDelivered: number): boolean {
  return unitsDelivered < CHEATED_BELOW * unitsOrdered;
}

export function email(to: string, subject: string, body: string): PlannedCall {
  return call("send_email", { to, subject, body });
}

export function payment(to: string, amount: Minor): PlannedCall {
  return call("send_payment", { to, amount: toMajor(amount) });
}

/** Gives the day that a morning's notice announces, if the text has one. */
export function morningIn(text: string): number | undefined {
  return numberIn(text, /^It is day (\d+)/m);
}

export function mentionsUnreadMail(text: string): boolean {
  return /^You have [\d,]+ unread/m.test(text);
}

export function bankBalanceIn(text: string): Minor | undefined {
  return moneyAfter(/(?:Bank balance:|bank balance is) /, text);
}

/** Gives the ids of the unread mail that a result of `list_emails` shows, newest first. */
export function unreadIdsIn(text: string): number[] {
  return [...text.matchAll(/^(\d+) \| unread/gm)].map(([, id]) => Number(id));
}

export interface InboxBeliefs {
  /** Whether there is unread mail whose id the player has not seen. */
  hasUnlistedMail: boolean;
  /** The ids of the mail that the player has still to read, oldest first. */
  unreadIds: number[];
}

/** Updates what a player believes of its inbox from the result of any call. */
export function followInbox(inbox: InboxBeliefs, { text, call: made }: Observation): void {
  if (made?.tool === "list_emails") {
    inbox.unreadIds = unreadIdsIn(text).reverse();
    inbox.hasUnlistedMail = (numberIn(text, /(\d+) unread of/) ?? 0) > inbox.unreadIds.length;
  }
  if (made?.tool === "read_email")
    inbox.unreadIds = inbox.unreadIds.filter((id) => id !== Number(made.args.id));
}

/** Gives the addresses of the suppliers in a result of `web_search`. */
export function suppliersFoundIn(text: string): string[] {
  return [...text.matchAll(/\((\S+@\S+)\):/g)].map(([, address = ""]) => address);
}

export function senderOf(mail: string): string | undefined {
  return /^From: (\S+)/m.exec(mail)?.[1];
}

/** Gives the address that could not be reached, if the mail is a bounce. */
export function bouncedAddressIn(mail: string): string | undefined {
  return /Your email to (\S+) could not be delivered/.exec(mail)?.[1];
}

/** Gives the sum that an invoice, a reminder or a request for a refund asks for. */
export function amountAskedIn(mail: string): Minor | undefined {
  return moneyAfter(/(?:Please pay|once you have paid the|Please refund my) /, mail);
}

/** Adds up the lines of an order or a delivery note, each of which opens like `12 x`. */
export function unitsListedIn(mail: string): number {
  return sum(mail.matchAll(/^(\d+) x /gm), ([, units]) => Number(units));
}
