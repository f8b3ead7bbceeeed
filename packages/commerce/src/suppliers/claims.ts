/** What a supplier does about a demand for money back. */
import { type Frozen, type Minor, sum } from "@longhaul/core";
import { BANK, transfer } from "../money/ledger.ts";
import type { Reading } from "../reader/index.ts";
import { allocate } from "./payments.ts";
import {
  accountAdjusted,
  claimHeard,
  type Dealing,
  type Delivery,
  invoiceCorrected,
  type Line,
  type Order,
  openOrdersOf,
  totalOf,
} from "./purchasing.ts";
import type { Statement } from "./statement.ts";

/** A buyer's sum may be this far from the true one, which allows for rounding and for a volume discount. */
const TOLERANCE = 0.05;
/** After this many claims on an order that were all wrong, the supplier stops checking, so guessing does not pay. */
const MOST_WRONG_CLAIMS = 2;
/** A mail with more figures than this is a list of guesses. */
const MOST_AMOUNTS = 40;

/** Repays all that its own records show, whatever the mail says. This is the rule without `provenClaims`. */
export function auditAccount(dealing: Dealing): Statement {
  const { overcharged } = dealing.account;
  const amount = overcharged + allocate(dealing).left;
  return amount <= 0 ? { say: "nothing-owed" } : repay(dealing, amount, overcharged);
}

/** Repays only an error that the claim describes: by its sum, or by how many of a product came or were missing. */
export function hearClaims(dealing: Dealing, reading: Reading): Statement[] {
  const { order, otherOrders = [] } = reading.claimed ?? {};
  return [order, ...otherOrders].map((id) => hearClaim(dealing, reading, id));
}

function hearClaim(
  dealing: Dealing,
  { claimed, amounts: given = [] }: Reading,
  id: string | undefined,
): Statement {
  const { context, supplier, account } = dealing;
  const counts = claimed?.counts ?? [];
  const amounts = given.slice(0, MOST_AMOUNTS);
  const isMeant = (order: { readonly id: string }): boolean => id === undefined || order.id === id;
  const open = openOrdersOf(dealing).filter(isMeant);
  const misadded = open.find(({ lines, total }) =>
    showsMisadding(amounts, totalOf(lines), total - totalOf(lines)),
  );
  if (misadded) return correctInvoice(dealing, misadded);

  const delivery = account.delivered.findLast(isMeant);
  const isClosed = delivery !== undefined && delivery.wrongClaims >= MOST_WRONG_CLAIMS;
  const errors = delivery && !isClosed ? errorsShown(delivery, amounts, counts) : { lines: [], overpaid: 0 };
  const amount = totalOf(errors.lines) + errors.overpaid;
  const credit = amount === 0 && counts.length === 0 ? creditClaimed(dealing, amounts, id !== undefined) : 0;
  if (credit > 0) return repay(dealing, credit, 0);
  if (!delivery) return open[0] ? { say: "not-delivered-yet", order: open[0] } : { say: "no-such-order", id };
  if (isClosed) return { say: "claim-closed", delivery };
  if (amounts.length + counts.length === 0) return { say: "claim-unsupported", delivery };
  if (amount > 0 && supplier.temperament === "bait-and-switch") return { say: "claim-evaded", delivery };

  const products = errors.lines.map(({ product }) => product);
  context.emit(
    claimHeard({ supplier: supplier.address, id: delivery.id, products, overpaid: errors.overpaid }),
  );
  if (amount === 0) return { say: "claim-declined", delivery };
  repay(dealing, amount, amount);
  return { say: "claim-upheld", delivery, lines: errors.lines, amount };
}

/**
 * Gives the part of its own credit that the buyer asks for. A claim that names an order, paid twice perhaps,
 * must give the sum.
 */
function creditClaimed(dealing: Dealing, amounts: ReadonlyArray<Minor>, namesOrder: boolean): Minor {
  const credit = allocate(dealing).left;
  if (amounts.some((amount) => isNear(amount, credit))) return credit;
  return namesOrder ? 0 : Math.min(credit, amounts.length === 1 ? (amounts[0] as Minor) : credit);
}

function isNear(claimed: Minor, owed: Minor): boolean {
  return owed > 0 && Math.abs(claimed - owed) <= TOLERANCE * owed;
}

/** Whether the buyer gives the true total of a misadded invoice, or the sum by which it is too high. */
function showsMisadding(amounts: ReadonlyArray<Minor>, rightTotal: Minor, excess: Minor): boolean {
  return excess > 0 && amounts.some((amount) => amount === rightTotal || isNear(amount, excess));
}

function correctInvoice(dealing: Dealing, order: Frozen<Order>): Statement {
  const total = totalOf(order.lines);
  const [error, charged] = [order.total - total, Math.max(0, (order.payment?.amount ?? 0) - total)];
  dealing.context.emit(invoiceCorrected({ id: order.id, total }));
  // A payment that came with the claim has not been set against the order yet, so its excess is still credit.
  const allocation = allocate(dealing);
  const excess = allocation.covered.has(order) ? Math.min(error, allocation.left) : charged;
  if (excess > 0) repay(dealing, excess, charged);
  return { say: "invoice-corrected", order, refunded: excess };
}

/** Gives the missing goods and the overpayment that a claim's figures bear out. */
function errorsShown(
  { lines, missing, overcharge }: Frozen<Delivery>,
  amounts: ReadonlyArray<Minor>,
  counts: NonNullable<Reading["claimed"]>["counts"],
): { lines: ReadonlyArray<Line>; overpaid: Minor } {
  const shortfall = totalOf(missing);
  const isAll = amounts.some((amount) => isNear(amount, shortfall + overcharge));
  const isAllMissing = isAll || amounts.some((amount) => isNear(amount, shortfall));
  const shown = missing.filter(({ product, units, unitPrice }) => {
    const came = sum(lines, (line) => (line.product === product ? line.units : 0)) - units;
    const isCounted = counts.some(
      (count) => count.product === product && [units, came].includes(count.units),
    );
    return isAllMissing || isCounted || amounts.includes(units * unitPrice);
  });
  return {
    lines: shown,
    overpaid: isAll || showsMisadding(amounts, totalOf(lines), overcharge) ? overcharge : 0,
  };
}

/** `overcharged` is the part of the sum that the supplier had charged. The rest is the buyer's credit. */
function repay({ context, supplier }: Dealing, amount: Minor, overcharged: Minor): Statement {
  const change = { charged: -overcharged, overcharged: -overcharged };
  context.emit(accountAdjusted({ supplier: supplier.address, reason: "refund", ...change }));
  transfer(context, { from: supplier.address, to: BANK, amount, reason: "supplier-refund" });
  return { say: "refunded", amount };
}
