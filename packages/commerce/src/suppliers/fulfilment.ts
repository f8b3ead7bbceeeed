import { type Frozen, type Minor, type Time, timeOf } from "@longhaul/core";
import { goodsArrived, STORAGE } from "../stock.ts";
import { productOf } from "./market.ts";
import {
  accountAdjusted,
  type Dealing,
  type Line,
  type Order,
  orderClosed,
  orderDelivered,
  totalOf,
} from "./purchasing.ts";
import type { Statement } from "./statement.ts";
import { hasFailed, mishapsOn } from "./supplier.ts";

export function willShip({ supplier }: Dealing, { payment }: Frozen<Order>): boolean {
  return payment !== undefined && !hasFailed(supplier, payment.day);
}

/** When the goods will really come. The buyer is told only the promised day. */
export function arrivalTime(dealing: Dealing, order: Frozen<Order>): Time {
  if (!order.payment || !willShip(dealing, order)) return Infinity;
  const { daysLate, minute } = mishapsOn(
    dealing.context.chanceOn(order.placedDay),
    dealing.market,
    dealing.supplier,
    order.placedDay,
  );
  return timeOf(order.payment.promisedDay + daysLate) + minute;
}

export function deliver(dealing: Dealing, order: Frozen<Order>): Statement[] {
  const { context, market, supplier } = dealing;
  const { missing, duplicated } = mishapsOn(
    context.chanceOn(order.placedDay),
    market,
    supplier,
    order.placedDay,
  );
  const shipped = order.lines.map((line) => ({ ...line, units: Math.floor(line.units * (1 - missing)) }));
  const said: Statement[] = [{ say: "delivered", order, lines: unload(dealing, order, shipped) }];
  const adjust = (reason: "short" | "duplicate", charged: Minor, overcharged: Minor): void =>
    context.emit(accountAdjusted({ supplier: supplier.address, reason, charged, overcharged }));

  const isCheat = supplier.temperament === "bait-and-switch";
  if (isCheat && !dealing.terms.disguisedCheats) said.push({ say: "switched" });
  if (!isCheat && missing > 0) adjust("short", 0, totalOf(order.lines) - totalOf(shipped));

  const first = order.lines[0] as Line;
  const again = [{ ...first, units: Math.min(first.units, Math.floor(duplicated / first.unitPrice)) }];
  if (order.isFirstOfDay && totalOf(again) > 0) {
    said.push({ say: "duplicated", order, lines: unload(dealing, order, again) });
    adjust("duplicate", totalOf(again), 0);
  }
  context.emit(orderClosed({ id: order.id, outcome: "delivered" }));
  return said;
}

export function unload(
  { context, market }: Dealing,
  { id }: Frozen<Order>,
  parcel: ReadonlyArray<Line>,
): Line[] {
  const lines = parcel.filter(({ units }) => units > 0);
  context.emit(orderDelivered({ id, lines }));
  for (const { product, units, unitPrice } of lines) {
    const { shelfLifeDays } = productOf(market, product);
    const dated = shelfLifeDays === undefined ? {} : { lastDay: context.day + shelfLifeDays };
    context.emit(goodsArrived({ to: STORAGE, product, units, unitCost: unitPrice, ...dated }));
  }
  return lines;
}
