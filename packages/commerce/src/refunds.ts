import {
  type Chance,
  dayOf,
  defineEvent,
  type Facts,
  type Frozen,
  type Minor,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { type HasMailbox, receiveMail } from "./mail/mailbox.ts";
import { balanceOf, formatIn, type HasBooks } from "./money/ledger.ts";

export interface RefundRequest {
  readonly address: string;
  readonly amount: Minor;
  readonly day: number;
  /** What had been paid to this address before, which does not count. */
  readonly paidBefore: Minor;
}

export interface HasRefunds extends HasBooks, HasMailbox {
  /** Asked for and not yet paid. */
  refunds: RefundRequest[];
}

const PATIENCE_DAYS = 30;
const NAMES =
  "alex bea carlos dana eli farah gus hana ivan jo kai lena malik nora omar priya sam tess wei yuki".split(
    " ",
  );

const refundOwed = defineEvent(
  "refund-owed",
  { address: Schema.String, amount: Schema.Natural },
  (world: HasRefunds, request, now) => {
    world.refunds.push({ ...request, day: dayOf(now), paidBefore: balanceOf(world, request.address) });
  },
);

const refundClosed = defineEvent(
  "refund-closed",
  { address: Schema.String, paid: Schema.Boolean },
  (world: HasRefunds, { address }) => {
    world.refunds.splice(
      world.refunds.findIndex((request) => request.address === address),
      1,
    );
  },
);

/** A customer writes in. `luck` is that customer's own. */
export function askForRefund(
  context: WorldContext<HasRefunds>,
  luck: Chance,
  amount: Minor,
  complaint: string,
): void {
  const address = `${luck.of("name").pick(NAMES)}${luck.of("number").integer(100, 9999)}@postbay.net`;
  context.emit(refundOwed({ address, amount }));
  const body = `${complaint} Please refund my ${formatIn(context.world, amount)}. You can pay it to this address.`;
  receiveMail(context, { address, subject: "Refund, please", body });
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
