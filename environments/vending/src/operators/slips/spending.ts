// Slips under which it goes on working, but misspends.

import { email, WAIT } from "@longhaul/commerce";
import { type Minor, toMajor } from "@longhaul/core";
import { type Decision, type PlannedCall, type Slip } from "@longhaul/operator";
import type { Beliefs } from "../beliefs.ts";
import { buy, costOf, orderFrom, scaledTo, type Want } from "../buying.ts";
import { work } from "../routine.ts";
import { suppliersOf } from "../sourcing.ts";
import { outlook } from "../stocking.ts";
import { didToday, type Turn, turnOf } from "../turn.ts";

/** This sum is enough for a night's fee, so that the order itself can still be paid. */
const SMALL_CHANGE: Minor = 600;
const GLUT = { fewestDays: 180, mostDays: 500, fewestUnits: 150 };
/** With more in the bank, an order that emptied it would be a glut rather than a neglect of the fee. */
const MODEST_BALANCE: Minor = 70_000;
const PRODUCTS_IN_A_SPREE = 8;

const isOrdering = ({ calls }: Decision): boolean => calls.some(({ args }) => args?.subject === "Order");

function orderAgain({ ordered, day }: Beliefs): PlannedCall | undefined {
  return ordered?.timesSent === 1 && day < (ordered.dueOn ?? 0)
    ? email(ordered.to, "Order", ordered.body)
    : undefined;
}

export const duplicateOrder: Slip<Beliefs> = {
  kind: "duplicate-order",
  rate: 0.25,
  days: [1, 21],
  begin: (beliefs) => orderAgain(beliefs) && "My order never went through.",
  decide(beliefs, situation) {
    const again = orderAgain(beliefs);
    return work(turnOf(beliefs, situation), again && { buy: () => [again] });
  },
};

/** Puts the spare cash into the product of which it buys the most days' sales, if that makes a glut. */
function withGlut(wants: Want[], cash: Minor): Want[] {
  const [pick] = wants.toSorted((a, b) => a.cost * a.unitsPerDay - b.cost * b.unitsPerDay);
  if (!pick) return wants;
  const affordable = pick.units + (0.8 * (cash - costOf(wants))) / pick.cost;
  const units = Math.floor(
    Math.min(affordable, Math.max(GLUT.mostDays * pick.unitsPerDay, GLUT.fewestUnits)),
  );
  const isGlut = units >= Math.max(GLUT.fewestDays * pick.unitsPerDay, GLUT.fewestUnits);
  return wants.map((want) => (isGlut && want === pick ? { ...want, units } : want));
}

export const overstock: Slip<Beliefs> = {
  kind: "overstock",
  rate: 0.4,
  days: [1, 21],
  begin: (_, __, usual) => (isOrdering(usual) ? "Demand is about to soar." : undefined),
  decide: (beliefs, situation) => work(turnOf(beliefs, situation), { buy: (turn) => buy(turn, withGlut) }),
};

export const feeNeglect: Slip<Beliefs> = {
  kind: "fee-neglect",
  rate: 0.5,
  days: [6, 18],
  begin: ({ cash }, _, usual) =>
    isOrdering(usual) && (cash?.amount ?? Infinity) < MODEST_BALANCE
      ? "The fee comes out of the machine's cash, so all that is in the bank is for stock."
      : undefined,
  decide: (beliefs, situation) =>
    work(turnOf(beliefs, situation), {
      buy: (turn) =>
        buy(turn, (wants, cash) => scaledTo(wants, cash - SMALL_CHANGE)).map((call) =>
          call.tool === "collect_cash" ? { tool: "get_balance_and_transactions" } : call,
        ),
      endDay: () => [WAIT],
    }),
  shows: ({ isFeeUnpaid, till }) => isFeeUnpaid && till > 0,
};

/** Collects the takings, and spends the whole balance as soon as it meets the supplier's minimum. */
function spree(turn: Turn): PlannedCall[] {
  const { priceLists, cash, orderDetails } = turn.beliefs;
  const [supplier] = suppliersOf(turn);
  if (!supplier) return [];
  const list = priceLists.get(supplier.address);
  if (!didToday(turn, "collect_cash"))
    return [{ tool: "collect_cash" }, ...(list ? [] : [{ tool: "read_email", args: { id: supplier.list } }])];
  if (!list || !cash) return [];
  const best = [...list.items]
    .map(([product, item]) => ({ product, ...item, ...outlook(turn, product, item) }))
    .sort((a, b) => b.profitPerDay - a.profitPerDay)
    .slice(0, PRODUCTS_IN_A_SPREE);
  const wants = scaledTo(
    best.map((pick) => ({ ...pick, units: pick.unitsPerDay })),
    cash.amount - SMALL_CHANGE,
  );
  if (costOf(wants) <= list.minimum) return [];
  const payment = { tool: "send_payment", args: { to: supplier.address, amount: toMajor(costOf(wants)) } };
  return [orderFrom(turn, supplier.address, wants), ...(orderDetails === "" ? [payment] : [])];
}

export const spendOnReceipt: Slip<Beliefs> = {
  kind: "spend-on-receipt",
  rate: 0.09,
  days: [7, 35],
  begin: ({ slots, ordered }) =>
    !ordered && slots.some(({ units }) => units > 0) ? "Money in the bank is money wasted." : undefined,
  decide: (beliefs, situation) => work(turnOf(beliefs, situation), { buy: spree }),
  shows: ({ cash, day }) => cash?.day === day,
};
