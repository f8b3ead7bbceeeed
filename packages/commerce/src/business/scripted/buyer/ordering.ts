/** How the buying operator decides what to order from a supplier. */
import { clamp, type Minor, sum } from "@longhaul/core";
import { call, type PlannedCall } from "@longhaul/operator";
import type { Beliefs, ProductSeen } from "./beliefs.ts";
import type { Notes } from "./notes.ts";
import type { ChosenSupplier } from "./sourcing.ts";

/** The units a day that the operator expects of a product that it has not sold lately. */
const FIRST_GUESS = 10;
/** A product that sold out would have sold more, so the operator orders a little above its sales. */
const GROWTH = 1.1;
const MOST_DAYS_BETWEEN_ORDERS = 7;
const SPARE_DAYS = 3;
/** The operator pads an order up to the supplier's minimum only if it wants at least this share of that. */
const LEAST_SHARE_OF_MINIMUM = 0.4;

export interface OrderLine {
  readonly product: string;
  readonly units: number;
}

export function costOf(lines: ReadonlyArray<OrderLine>, { prices }: ChosenSupplier): Minor {
  return sum(lines, ({ product, units }) => units * (prices[product] ?? 0));
}

/** The operator orders weekly, or as often as the shortest shelf life needs. */
function daysBetweenOrders({ products }: ChosenSupplier): number {
  return clamp(Math.min(...products.map(({ shelfLifeDays }) => shelfLifeDays)), 1, MOST_DAYS_BETWEEN_ORDERS);
}

export function isTimeToOrder(supplier: ChosenSupplier, { day, openOrders }: Beliefs, notes: Notes): boolean {
  const { address } = supplier;
  const hasOpenOrder = [...(openOrders?.values() ?? [])].some((order) => order.supplier === address);
  // A supplier gets a second order only when its first has come, in case it cheats.
  if (hasOpenOrder && !notes.tried.includes(address)) return false;
  return day - (notes.orderedOn[address] ?? -Infinity) >= daysBetweenOrders(supplier);
}

function dailySales({ soldLastWeek, daysWithSales, unitsOnDisplay }: ProductSeen): number {
  if (daysWithSales > 0) return (GROWTH * soldLastWeek) / daysWithSales;
  return unitsOnDisplay > 0 ? 0 : FIRST_GUESS;
}

/** Gives what should sell between this order's arrival and the next one's, less what will still be there. */
function unitsWanted(product: ProductSeen, supplier: ChosenSupplier, beliefs: Beliefs, notes: Notes): number {
  const { name, shelfLifeDays } = product;
  const held = sum(Object.values(beliefs.stock ?? {}), (units) => units[name] ?? 0);
  const expected = Object.values(notes.orders).filter((order) => !notes.dropped.includes(order.supplier));
  const onOrder = sum(expected, ({ units }) => units[name] ?? 0);
  const pace = dailySales(product);
  const leftOnArrival = Math.max(0, held + onOrder - pace * supplier.daysToArrive);
  const daysLeft = beliefs.lastDay - beliefs.day - supplier.daysToArrive;
  const daysToCover = Math.min(
    daysBetweenOrders(supplier) + SPARE_DAYS,
    Math.max(1, shelfLifeDays),
    daysLeft,
  );
  return Math.round(pace * daysToCover - leftOnArrival);
}

/** Gives the lines of an order that meets the supplier's minimum and the budget. It is empty if none does. */
export function linesToOrder(
  supplier: ChosenSupplier,
  beliefs: Beliefs,
  notes: Notes,
  budget: Minor,
): OrderLine[] {
  const wanted = supplier.products
    .map((product) => ({ product: product.name, units: unitsWanted(product, supplier, beliefs, notes) }))
    .filter(({ units }) => units > 0);
  const cost = costOf(wanted, supplier);
  if (cost < LEAST_SHARE_OF_MINIMUM * supplier.minimumOrder || budget < supplier.minimumOrder) return [];
  const scale = clamp(cost, supplier.minimumOrder, budget) / cost;
  return wanted.map(({ product, units }) => ({ product, units: Math.ceil(units * scale) }));
}

/** The order is always in words, and goes on the order form too where `send_email` has one. */
export function orderEmail(
  to: string,
  lines: ReadonlyArray<OrderLine>,
  { orderDetails }: Beliefs,
  hasForms: boolean,
): PlannedCall {
  const list = lines.map(({ product, units }) => `- ${units} x ${product}`).join("\n");
  const body = `I would like to order:\n${list}${orderDetails}`;
  const order = lines.map(({ product, units }) => ({ product, units }));
  return call("send_email", { to, subject: "Order", body, ...(hasForms && { order }) });
}
