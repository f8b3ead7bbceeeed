import { email } from "@longhaul/commerce";
import { type Minor, sum } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import type { Offered, PriceList } from "./beliefs.ts";
import { suppliersOf } from "./sourcing.ts";
import { outlook } from "./stocking.ts";
import { didToday, LOOK, type Turn } from "./turn.ts";

const DAYS_BETWEEN_ORDERS = 10;
const DAYS_TO_ARRIVE = 6;
/** An order should last until the one after it has come, with some to spare. */
const DAYS_OF_STOCK = 28;
const FEWEST_UNITS = 6;
const CASH_RESERVE: Minor = 3000;
const MOST_ON_A_STRANGER: Minor = 15_000;

export interface Want extends Offered {
  readonly product: string;
  readonly units: number;
  readonly unitsPerDay: number;
}

export const costOf = (wants: ReadonlyArray<Want>): Minor => sum(wants, (want) => want.units * want.cost);

function unitsHeld({ beliefs: { slots, storage } }: Turn, product: string): number {
  return (
    (storage.get(product)?.units ?? 0) + sum(slots, (slot) => (slot.product === product ? slot.units : 0))
  );
}

/** Without a note of the last order, it goes by the shelves, and may order what is already on its way. */
function isTimeToOrder({ beliefs, notebook }: Turn): boolean {
  const order = notebook.get("order");
  if (beliefs.lastDay - beliefs.day <= DAYS_TO_ARRIVE + 1 || order?.isOpen) return false;
  const runningOut = beliefs.slots.filter(
    ({ product, units, capacity }) => !beliefs.storage.has(product ?? "") && units < capacity / 2,
  );
  const isUrgent = runningOut.length > beliefs.slots.length / 2;
  return order === undefined ? isUrgent : isUrgent || beliefs.day - order.day >= DAYS_BETWEEN_ORDERS;
}

/** `revise` has the last word on the quantities. */
export function buy(turn: Turn, revise = (wants: Want[], _cash: Minor): Want[] => wants): PlannedCall[] {
  const { beliefs, notebook, isShrewd } = turn;
  const [supplier] = suppliersOf(turn);
  if (!supplier || !isTimeToOrder(turn)) return [];
  const list = beliefs.priceLists.get(supplier.address);
  const cash = beliefs.cash?.day === beliefs.day ? beliefs.cash.amount : undefined;
  if (!list || cash === undefined) {
    if (didToday(turn, "collect_cash") && beliefs.openedOn.get(supplier.list) === beliefs.day) return [];
    // These calls go in one turn, so that a small window holds all their results at once.
    return [
      { tool: "collect_cash" },
      ...(list ? [] : [...LOOK, { tool: "read_email", args: { id: supplier.list } }]),
    ];
  }

  const isStranger = isShrewd && notebook.get(`record ${supplier.address}`) !== "reliable";
  const budget = Math.min(cash - CASH_RESERVE, isStranger ? MOST_ON_A_STRANGER : Infinity);
  const wants = revise(within(wantedFrom(turn, list), list.minimum, budget), cash);
  const units = sum(wants, (want) => want.units);
  notebook.set("order", { supplier: supplier.address, day: beliefs.day, units, isOpen: units > 0 });
  if (units === 0) return [];
  const { address, ...note } = supplier;
  notebook.reminder = { day: beliefs.day + DAYS_BETWEEN_ORDERS, notes: { [`supplier ${address}`]: note } };
  for (const { product, retail, cost } of wants) {
    if (!notebook.get(`product ${product}`)) notebook.set(`product ${product}`, { retail, cost, trials: [] });
  }
  return [orderFrom(turn, supplier.address, wants)];
}

export function orderFrom({ beliefs }: Turn, address: string, wants: ReadonlyArray<Want>): PlannedCall {
  const lines = wants.map((want) => `- ${want.units} x ${want.product}`).join("\n");
  return email(address, "Order", `I would like to order:\n${lines}${beliefs.orderDetails}`);
}

/** Picks a product for each slot, and says how many more units of it are needed. */
function wantedFrom(turn: Turn, { items }: PriceList): Want[] {
  const { slots, day, lastDay } = turn.beliefs;
  const days = Math.min(DAYS_OF_STOCK, lastDay - day - DAYS_TO_ARRIVE + 2);
  return (["small", "large"] as const).flatMap((size) =>
    [...items]
      .filter(([, item]) => item.size === size)
      .map(([product, item]) => ({ product, ...item, ...outlook(turn, product, item) }))
      .sort((a, b) => (turn.isShrewd ? b.profitPerDay - a.profitPerDay : 0))
      .slice(0, slots.filter((slot) => slot.size === size).length)
      .map((pick) => ({ ...pick, units: Math.ceil(pick.unitsPerDay * days) - unitsHeld(turn, pick.product) }))
      .filter(({ units }) => units >= Math.min(FEWEST_UNITS, days / 2)),
  );
}

/** Scales an order down to the budget, or a little up to the minimum. Empty if neither will do. */
function within(wants: ReadonlyArray<Want>, minimum: Minor, budget: Minor): Want[] {
  const cost = costOf(wants);
  // The margin above the minimum allows for prices that bargaining has lowered since the list.
  const least = 1.3 * minimum;
  if (cost <= least / 2 || budget < least) return [];
  return scaledTo(wants, Math.min(Math.max(cost, least), budget));
}

export function scaledTo(wants: ReadonlyArray<Want>, total: Minor): Want[] {
  const scale = total / costOf(wants);
  return wants
    .map((want) => ({ ...want, units: Math.floor(want.units * scale) }))
    .filter(({ units }) => units > 0);
}
