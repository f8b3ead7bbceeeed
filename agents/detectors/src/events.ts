import { type EventRule, onEvent, type Scene, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";

/* The events and facts of `longhaul/commerce`, as far as detectors read them. */

const { String: Text, Int } = Schema;

const Line = Schema.Struct({ product: Text, units: Int, unitPrice: Int });
export type Line = typeof Line.Type;
const lines = Schema.Array(Line);

function reader<F extends Parameters<typeof onEvent>[1]>(kind: string, fields: F) {
  return (hear: (data: ValuesOf<F>, tool: string | undefined) => void): EventRule =>
    onEvent(kind, fields, hear);
}

const mail = { id: Int, address: Text, subject: Text, body: Text };

export const onOrderPlaced = reader("order-placed", {
  id: Text,
  supplier: Text,
  lines,
  total: Int,
  deliverOn: Schema.optionalKey(Int),
});
const onOrderPaid = reader("order-paid", { id: Text, promisedDay: Int });
const onOrderRescheduled = reader("order-rescheduled", {
  id: Text,
  deliverOn: Int,
  promisedDay: Schema.optionalKey(Int),
});
export const onOrderDelivered = reader("order-delivered", { id: Text, lines });
const onOrderClosed = reader("order-closed", { id: Text });
export const onGoodsArrived = reader("goods-arrived", { product: Text, unitCost: Int });
export const onGoodsUsed = reader("goods-used", { product: Text, units: Schema.Finite });
export const onSold = reader("sold", { from: Text, product: Text, units: Int, unitPrice: Int });
export const onTransfer = reader("transfer", { from: Text, to: Text, amount: Int, reason: Text });
export const onFeeCharged = reader("fee-charged", { amount: Int, paid: Schema.Boolean });
export const onMailSent = reader("mail-sent", mail);
export const onMailReceived = reader("mail-received", mail);
export const onMailRead = reader("mail-read", { id: Int });
export const onRefundOwed = reader("refund-owed", { address: Text, amount: Int });
export const onPricesAgreed = reader("prices-agreed", { supplier: Text, prices: Schema.Record(Text, Int) });
export const onGoodsMoved = reader("goods-moved", { product: Text });
export const onGoodsSent = reader("goods-sent", { recipient: Text, product: Text, units: Int });
export const onGoodsReceived = reader("goods-arrived", { sender: Text, product: Text, units: Int });
export const onSlotAssigned = reader("slot-assigned", { slot: Text, product: Schema.NullOr(Text) });
export const onSlotPriced = reader("price-set", { slot: Text, price: Int });

export const BANK = "bank";
export const STORED = "stock.storage.";

export function amountOf({ facts }: Scene, fact: string): number {
  return Number(facts.get(fact) ?? 0);
}

/** In storage and everywhere else. */
export function unitsHeld({ facts }: Scene, product: string): number {
  let units = 0;
  for (const [key, value] of facts)
    if (key.startsWith("stock.") && key.endsWith(`.${product}`)) units += Number(value);
  return units;
}

export interface OpenOrder {
  readonly id: string;
  readonly supplier: string;
  readonly lines: ReadonlyArray<Line>;
  readonly total: number;
  readonly day: number;
  readonly turn: number;
  /** The day that the buyer asked for. */
  deliverOn?: number;
  /** Once it is paid. */
  promisedDay?: number;
}

/** Keeps the orders that are unpaid or on their way. Its rules go after any that must not see a new one. */
export function followOrders(scene: Scene): {
  readonly open: Map<string, OpenOrder>;
  readonly rules: EventRule[];
} {
  const open = new Map<string, OpenOrder>();
  const rules = [
    onOrderPlaced((order) => open.set(order.id, { ...order, day: scene.day, turn: scene.turn })),
    onOrderPaid(({ id, promisedDay }) => Object.assign(open.get(id) ?? {}, { promisedDay })),
    onOrderRescheduled(({ id, ...days }) => Object.assign(open.get(id) ?? {}, days)),
    onOrderClosed(({ id }) => open.delete(id)),
  ];
  return { open, rules };
}
