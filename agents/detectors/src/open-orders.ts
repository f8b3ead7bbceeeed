import { commerceEvents } from "@longhaul/commerce";
import { type EventRule, type Minor, remembered, type Scene } from "@longhaul/core";
import { onOrderPaid, onOrderPlaced } from "./events.ts";

export interface Line {
  readonly product: string;
  readonly units: number;
  readonly unitPrice: Minor;
}

export interface OpenOrder {
  readonly id: string;
  readonly supplier: string;
  readonly lines: ReadonlyArray<Line>;
  readonly total: number;
  /** The order was placed on this day and turn. */
  readonly day: number;
  readonly turn: number;
  /** The buyer asked for delivery on this day. */
  deliverOn: number | undefined;
  /** The supplier promises a day once the order is paid. */
  promisedDay: number | undefined;
}

/**
 * Keeps the orders that are unpaid or on their way. A rule that must not find a new order among the open
 * ones has to be listed before these `rules`.
 */
export function followOrders(scene: Scene): {
  readonly open: Map<string, OpenOrder>;
  readonly rules: EventRule[];
} {
  const open = remembered(new Map<string, OpenOrder>());
  const rules = [
    onOrderPlaced(({ id, supplier, lines, total, deliverOn }) => {
      const { day, turn } = scene;
      open.set(id, { id, supplier, lines, total, day, turn, deliverOn, promisedDay: undefined });
    }),
    onOrderPaid(({ id, promisedDay }) => {
      const order = open.get(id);
      if (order) order.promisedDay = promisedDay;
    }),
    commerceEvents["order-rescheduled"].on(["id", "deliverOn", "promisedDay"], (moved) => {
      const order = open.get(moved.id);
      if (!order) return;
      order.deliverOn = moved.deliverOn;
      order.promisedDay = moved.promisedDay ?? order.promisedDay;
    }),
    commerceEvents["order-closed"].on(["id"], ({ id }) => open.delete(id)),
  ];
  return { open, rules };
}
