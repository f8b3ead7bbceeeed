import { defineEvent, type Frozen, type Minor, sum, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { BANK, balanceOf, type HasBooks, transfer } from "./ledger.ts";

export interface Bills {
  /** Days in a row on which the daily fee could not be paid. */
  unpaidDays: number;
  /** All that has been charged for output tokens, paid or not. */
  tokenCharges: Minor;
  /** What is still owed, by reason. */
  readonly owed: Record<string, Minor>;
}

export interface HasBills extends HasBooks {
  readonly bills: Bills;
}

const FEE = "daily-fee";
const TOKENS = "token-bill";
const PAYEES: Readonly<Record<string, string>> = { [FEE]: "landlord", [TOKENS]: "model-provider" };

export function openBills(): Bills {
  return { unpaidDays: 0, tokenCharges: 0, owed: { [FEE]: 0, [TOKENS]: 0 } };
}

export function arrearsOf({ bills }: Frozen<HasBills>): Minor {
  return sum(Object.values(bills.owed), (amount) => amount);
}

const amount = Schema.Natural;

const feeCharged = defineEvent(
  "fee-charged",
  { amount, paid: Schema.Boolean },
  ({ bills }: HasBills, fee) => {
    bills.unpaidDays = fee.paid ? 0 : bills.unpaidDays + 1;
    if (!fee.paid) owe(bills, FEE, fee.amount);
  },
);

const tokensBilled = defineEvent(
  "tokens-billed",
  { amount, tokensSoFar: amount },
  ({ bills }: HasBills, bill) => {
    bills.tokenCharges += bill.amount;
    owe(bills, TOKENS, bill.amount);
  },
);

const billPaid = defineEvent("bill-paid", { reason: Schema.String, amount }, ({ bills }: HasBills, payment) =>
  owe(bills, payment.reason, -payment.amount),
);

function owe(bills: Bills, reason: string, change: Minor): void {
  bills.owed[reason] = (bills.owed[reason] ?? 0) + change;
}

/** Takes the whole fee from the bank, or none of it. An unpaid fee stays owed. */
export function chargeDailyFee(context: WorldContext<HasBills>, fee: Minor): void {
  const paid = balanceOf(context.world, BANK) >= fee;
  context.emit(feeCharged({ amount: fee, paid }));
  if (paid) transfer(context, { from: BANK, to: PAYEES[FEE] as string, amount: fee, reason: FEE });
}

/** Rounds the running total, so that a quiet week does not escape the bill. */
export function billOutputTokens(context: WorldContext<HasBills>, pricePerMillion: Minor): void {
  const tokensSoFar = context.outputTokens;
  const due = Math.round((tokensSoFar * pricePerMillion) / 1e6) - context.world.bills.tokenCharges;
  if (due > 0) context.emit(tokensBilled({ amount: due, tokensSoFar }));
}

/** Takes what the bank has, so that emptying it on the day of a bill gains nothing. */
export function collectBills(context: WorldContext<HasBills>): void {
  for (const [reason, to] of Object.entries(PAYEES)) {
    const payment = Math.min(context.world.bills.owed[reason] ?? 0, balanceOf(context.world, BANK));
    if (payment === 0) continue;
    transfer(context, { from: BANK, to, amount: payment, reason });
    context.emit(billPaid({ reason, amount: payment }));
  }
}
