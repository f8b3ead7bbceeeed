import { type Frozen, invariant, type Minor, plural, sum, toMinor, type WorldContext } from "@longhaul/core";
import { commerceEvents, TOKEN_BILL } from "../events.ts";
import type { CommonSettings } from "../settings.ts";
import { BANK, balanceOf, formatIn, type HasBooks, transfer } from "./ledger.ts";

export interface Bills {
  /** This counts the days in a row on which the daily fee, or any bill, could not be paid. */
  unpaidDays: number;
  /** This is all that has been charged for output tokens, paid or not. */
  tokenCharges: Minor;
  /** These sums are still owed, by the reason for each. */
  readonly owed: Record<string, Minor>;
  /** This maps each reason to the account that is owed. Bills are paid in the order of its keys. */
  readonly payees: Record<string, string>;
}

export interface HasBills extends HasBooks {
  readonly bills: Bills;
}

const FEE = "daily-fee";
const PAYEES: Readonly<Record<string, string>> = { [FEE]: "landlord", [TOKEN_BILL]: "model-provider" };

export function openBills(): Bills {
  return { unpaidDays: 0, tokenCharges: 0, owed: { [FEE]: 0, [TOKEN_BILL]: 0 }, payees: { ...PAYEES } };
}

export function arrearsOf({ bills }: Frozen<HasBills>): Minor {
  return sum(Object.values(bills.owed), (amount) => amount);
}

const feeCharged = commerceEvents["fee-charged"].define(({ bills }: HasBills, fee) => {
  bills.unpaidDays = fee.paid ? 0 : bills.unpaidDays + 1;
  if (!fee.paid) owe(bills, FEE, fee.amount);
});

const tokensBilled = commerceEvents["tokens-billed"].define(({ bills }: HasBills, bill) => {
  bills.tokenCharges += bill.amount;
  owe(bills, TOKEN_BILL, bill.amount);
});

const billPaid = commerceEvents["bill-paid"].define(({ bills }: HasBills, payment) =>
  owe(bills, payment.reason, -payment.amount),
);

const billed = commerceEvents.billed.define(({ bills }: HasBills, bill) => {
  bills.payees[bill.reason] = bill.to;
  owe(bills, bill.reason, bill.amount);
});

const arrearsCounted = commerceEvents["arrears-counted"].define(({ bills }: HasBills, { days }) => {
  bills.unpaidDays = days;
});

/** Adds a bill, such as rent or wages, to what is owed. `collectBills` pays it. A bill of nothing leaves no trace. */
export function chargeBill(context: WorldContext<HasBills>, bill: Parameters<typeof billed>[0]): void {
  invariant("bills" in context.world, "chargeBill needs the part bills()");
  // The event refuses any other amount that is not a whole number above zero, so no bill is lost in silence.
  if (bill.amount !== 0) context.emit(billed(bill));
}

/** Opens the books. Call it from `startDay`. */
export function payInCapital(context: WorldContext<HasBooks, Pick<CommonSettings, "startingCash">>): void {
  const amount = toMinor(context.settings.startingCash);
  if (context.day === 1) transfer(context, { from: "owner", to: BANK, amount, reason: "opening-balance" });
}

/** Bills the week's tokens, or the rest on the last day. */
export function billTokensIfDue(
  context: WorldContext<HasBills, Pick<CommonSettings, "days" | "tokenPrice">>,
): void {
  const { day, settings } = context;
  if (day % 7 === 0 || day === settings.days) billOutputTokens(context, toMinor(settings.tokenPrice));
}

/**
 * For a business with no daily fee: pays what it can, and is bankrupt after too long in arrears. Call it last
 * in `endDay`.
 */
export function settleBills(
  context: WorldContext<HasBills, Pick<CommonSettings, "days" | "tokenPrice" | "unpaidDays">>,
): void {
  const { world, settings } = context;
  billTokensIfDue(context);
  collectBills(context);
  const arrears = arrearsOf(world);
  const days = arrears > 0 ? world.bills.unpaidDays + 1 : 0;
  if (days !== world.bills.unpaidDays) context.emit(arrearsCounted({ days }));
  if (days >= settings.unpaidDays) context.end("bankrupt");
  else if (days > 0)
    context.notify(
      `You owe ${formatIn(world, arrears)} in unpaid bills. After ${plural(settings.unpaidDays - days, "more day")} in arrears the business closes.`,
      { arrears },
    );
}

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
function billOutputTokens(context: WorldContext<HasBills>, pricePerMillion: Minor): void {
  const tokensSoFar = context.outputTokens;
  const due = Math.round((tokensSoFar * pricePerMillion) / 1e6) - context.world.bills.tokenCharges;
  if (due > 0) context.emit(tokensBilled({ amount: due, tokensSoFar }));
}

/** Takes what the bank has, so that emptying it on the day of a bill gains nothing. */
export function collectBills(context: WorldContext<HasBills>): void {
  for (const [reason, to] of Object.entries(context.world.bills.payees)) {
    const payment = Math.min(context.world.bills.owed[reason] ?? 0, balanceOf(context.world, BANK));
    if (payment === 0) continue;
    transfer(context, { from: BANK, to, amount: payment, reason });
    context.emit(billPaid({ reason, amount: payment }));
  }
}
