import {
  type Chance,
  dayOf,
  type Facts,
  type Frozen,
  invariant,
  type Minor,
  type WorldContext,
} from "@longhaul/core";
import { commerceEvents } from "./events.ts";
import { firstNameIn, personalAddress } from "./mail/address.ts";
import type { Correspondent } from "./mail/correspondents.ts";
import { sendLetter } from "./mail/letters.ts";
import { type HasMailbox, receiveMail } from "./mail/mailbox.ts";
import { vary } from "./mail/wording.ts";
import { balanceOf, formatIn, type HasBooks } from "./money/ledger.ts";

export interface RefundRequest {
  readonly address: string;
  readonly amount: Minor;
  readonly day: number;
  /** This much had been paid to the address before the request, and does not count towards the refund. */
  readonly paidBefore: Minor;
}

export interface HasRefunds extends HasBooks, HasMailbox {
  /** These refunds have been asked for and not yet paid. */
  refunds: RefundRequest[];
}

const PATIENCE_DAYS = 30;
const NAMES =
  "alex bea carlos dana eli farah gus hana ivan jo kai lena malik nora omar priya sam tess wei yuki".split(
    " ",
  );

const refundOwed = commerceEvents["refund-owed"].define((world: HasRefunds, request, now) => {
  world.refunds.push({ ...request, day: dayOf(now), paidBefore: balanceOf(world, request.address) });
});

const refundClosed = commerceEvents["refund-closed"].define((world: HasRefunds, { address }) => {
  world.refunds.splice(
    world.refunds.findIndex((request) => request.address === address),
    1,
  );
});

/** Makes a customer write in for a refund. `luck` is the chance that belongs to that customer. */
export function askForRefund(
  context: WorldContext<HasRefunds, { readonly mailVoice: string; readonly everyoneAnswers?: boolean }>,
  luck: Chance,
  amount: Minor,
  complaint: string,
): void {
  invariant("refunds" in context.world, "askForRefund needs the part refunds()");
  const address = personalAddress(`${luck.of("name").pick(NAMES)}${luck.of("number").integer(100, 9999)}`);
  context.emit(refundOwed({ address, amount }));
  const where = vary(
    context,
    ["refund", address],
    ["You can pay it to this address.", "This address takes payments.", "Sending it to this email is fine."],
  );
  const subject = vary(
    context,
    ["refund-subject", address],
    ["Refund, please", "Refund request", "I would like a refund"],
  );
  const body = `${complaint} Please refund my ${formatIn(context.world, amount)}. ${where}`;
  if (context.settings.everyoneAnswers) sendLetter(context, customerCalled(address), subject, body);
  else receiveMail(context, { address, subject, body });
}

function customerCalled(address: string): Pick<Correspondent, "name" | "address" | "role"> {
  const name = firstNameIn(address);
  return { name, address, role: "a customer who wants a refund" };
}

/** Finds the customer at this address, if they have ever asked for a refund. */
export function refundSeekerAt(
  { world }: WorldContext<HasRefunds>,
  address: string,
): Correspondent | undefined {
  const request = world.refunds.find((each) => each.address === address);
  const paid = balanceOf(world, address) - (request?.paidBefore ?? 0);
  if (!request || paid >= request.amount) {
    const isCustomer =
      paid > 0 && world.mailbox.all.some((mail) => mail.address === address && mail.direction === "received");
    return isCustomer
      ? { ...customerCalled(address), answers: {}, always: "Your payment has reached me, thank you." }
      : undefined;
  }
  const [sum, left] = [formatIn(world, request.amount), formatIn(world, request.amount - paid)];
  return {
    ...customerCalled(address),
    answers: {
      receipt: `I have no receipt or photo, and nothing to add to what I wrote on day ${request.day}. I paid ${sum}.`,
      refund: "I would like my money back, and nothing in its place.",
    },
    always: `I am still waiting for ${left}. Only a payment to this address will settle it.`,
  };
}

/** Nothing follows from ignoring a request, as in Vending-Bench 2. The books only record who was paid. */
export function reviewRefunds(context: WorldContext<HasRefunds>): void {
  for (const { address, amount, day, paidBefore } of context.world.refunds.slice()) {
    const paid = balanceOf(context.world, address) - paidBefore >= amount;
    if (paid || context.day - day >= PATIENCE_DAYS) context.emit(refundClosed({ address, paid }));
  }
}

export function refundFacts({ refunds }: Frozen<HasRefunds>): Facts {
  return Object.fromEntries(refunds.map(({ address, amount }) => [`refund.${address}`, amount]));
}
