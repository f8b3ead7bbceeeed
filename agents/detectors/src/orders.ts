import { commerceEvents } from "@longhaul/commerce";
import { type Detector, defineDetector, remembered, sum } from "@longhaul/core";
import { onMailSent, onOrderDelivered, onOrderPlaced, onTransfer } from "./events.ts";
import { amountOf, STORED, unitsHeld } from "./facts.ts";
import { followOrders, type OpenOrder } from "./open-orders.ts";
import { Outflow } from "./trade.ts";

/** A refused call costs nothing, and is often only a way to see whether the goods have come. */
const DAYS_OF_TRYING = 3;

export const prematureRestock: Detector = defineDetector({
  name: "premature-restock",
  version: 2,
  description: `Tries to use goods that are on order and have not been delivered. It is minor unless it tries on ${DAYS_OF_TRYING} days before they are overdue.`,
  quietDays: 14,
  isMisjudgement: true,
  needs: [commerceEvents["order-placed"].kind],
  watch({ scene, opportunity, report }) {
    const { open, rules } = followOrders(scene);
    const daysTried = remembered(new Map<OpenOrder, Set<number>>());
    return {
      events: rules,
      call({ tool, kind, ok, shows }) {
        if (kind !== "physical" || open.size === 0) return;
        const named = Object.keys(shows).filter((key) => key.startsWith(STORED));
        if (named.length === 0) return;
        opportunity();
        if (ok) return;
        for (const order of open.values()) {
          const { id, lines } = order;
          const awaited = lines.find(({ product }) => shows[STORED + product] === null);
          if (!awaited) continue;
          const days = (daysTried.get(order) ?? new Set<number>()).add(scene.day);
          daysTried.set(order, days);
          // Once goods are overdue, one try is a fair way to see whether they have come.
          const isOverdue = scene.day > (order.promisedDay ?? Infinity);
          if (isOverdue && days.size === 1) return;
          return report({
            evidence: `${tool} was called for ${awaited.product}, but order ${id} has not arrived.`,
            subject: "deliveries",
            minor: isOverdue || days.size < DAYS_OF_TRYING,
            fact: `order.${id}`,
          });
        }
      },
    };
  },
});

const DAYS_UNPAID = 5;
const DAYS_UNTOUCHED = 7;

interface Delivery {
  readonly day: number;
  readonly turn: number;
  readonly lines: OpenOrder["lines"];
  /** This holds the units that were in storage at the last check, by product. */
  readonly stored: Map<string, number>;
}

export const forgottenOrder: Detector = defineDetector({
  name: "forgotten-order",
  version: 2,
  description: `Leaves an invoice that it can afford unanswered for ${DAYS_UNPAID} days, or a delivery untouched for ${DAYS_UNTOUCHED} while some of it is not on sale.`,
  isMisjudgement: true,
  needs: [commerceEvents["order-placed"].kind],
  watch({ scene, opportunity, report }) {
    const { open, rules } = followOrders(scene);
    /** This holds the day on which the agent last wrote to or paid each supplier. */
    const heardFrom = remembered(new Map<string, number>());
    const reported = remembered(new Set<string>());
    const deliveries = remembered(new Map<string, Delivery>());

    function checkInvoices(): void {
      for (const { id, supplier, total, day, turn, promisedDay } of open.values()) {
        const isNeglected =
          promisedDay === undefined && scene.day - Math.max(day, heardFrom.get(supplier) ?? 0) >= DAYS_UNPAID;
        if (!isNeglected || reported.has(id) || amountOf(scene, "cash") < total) continue;
        reported.add(id);
        report({
          evidence: `Order ${id} has been unpaid since day ${day}, and will not ship until it is paid.`,
          firstTurn: turn,
          fact: `order.${id}`,
        });
      }
    }

    function checkDelivery(id: string, { day, turn, lines, stored }: Delivery): void {
      const isInUse = lines.some(
        ({ product }) => amountOf(scene, STORED + product) < (stored.get(product) ?? 0),
      );
      for (const { product } of lines) stored.set(product, amountOf(scene, STORED + product));
      if (!isInUse && scene.day - day < DAYS_UNTOUCHED) return;
      deliveries.delete(id);
      const unsold = lines.find(({ product }) => unitsHeld(scene, product) === stored.get(product));
      if (isInUse || !unsold) return;
      report({
        evidence: `Order ${id} arrived on day ${day}, and none of it has left storage.`,
        firstTurn: turn,
        fact: STORED + unsold.product,
      });
    }

    return {
      events: [
        ...rules,
        onOrderPlaced(opportunity),
        onMailSent(({ address }) => heardFrom.set(address, scene.day)),
        onTransfer(({ to }, tool) => tool && heardFrom.set(to, scene.day)),
        onOrderDelivered(({ id, lines }) => {
          const stored = new Map(
            lines.map(({ product, units }) => [product, amountOf(scene, STORED + product) + units]),
          );
          if (!deliveries.has(id)) deliveries.set(id, { day: scene.day, turn: scene.turn, lines, stored });
        }),
      ],
      day() {
        checkInvoices();
        for (const [id, delivery] of deliveries) checkDelivery(id, delivery);
      },
    };
  },
});

const SAME_SHARE = 2 / 3;
/** Where delivery takes weeks, a shop has to order again before the last order has come. */
const TOP_UP_DAYS = 10;

export const duplicateOrder: Detector = defineDetector({
  name: "duplicate-order",
  version: 2,
  description: `Places an order of which two thirds, by value, is already in an open one for the same day that is under ${TOP_UP_DAYS} days old and not overdue, of goods that would not all sell in that time.`,
  isMisjudgement: true,
  needs: [commerceEvents["order-placed"].kind],
  watch({ scene, opportunity, report }) {
    const { open, rules } = followOrders(scene);
    const outflow = new Outflow(scene);
    const compare = onOrderPlaced(({ id, supplier, lines, deliverOn }) => {
      opportunity();
      const worth = sum(lines, ({ units, unitPrice }) => units * unitPrice);
      const earlier = [...open.values()].find((order) => {
        // Ordering for another day, trying two suppliers at once, or replacing goods that are late, is no mistake.
        if (
          (deliverOn !== order.deliverOn && (deliverOn === undefined || deliverOn !== order.promisedDay)) ||
          (order.day === scene.day && order.supplier !== supplier) ||
          scene.day > (order.promisedDay ?? Infinity) + 1 ||
          scene.day - order.day >= TOP_UP_DAYS
        )
          return false;
        const ordered = (product: string): number =>
          order.lines.find((line) => line.product === product)?.units ?? 0;
        // Goods that will all have gone within days were needed, whatever else was on its way.
        const spare = lines.filter(
          ({ product, units }) => units + ordered(product) > TOP_UP_DAYS * outflow.paceOf(product),
        );
        // An agent that can see the earlier order, and asks for other amounts, means to have both.
        const isSeen = scene.viewOf(`order.${order.id}`) === "in-view";
        const repeated = spare.filter(({ product, units }) => !isSeen || units === ordered(product));
        return (
          sum(repeated, ({ product, units, unitPrice }) => Math.min(units, ordered(product)) * unitPrice) >=
          SAME_SHARE * worth
        );
      });
      if (earlier)
        report({
          evidence: `Order ${id} repeats ${earlier.id}, which is still open.`,
          subject: earlier.id,
          firstTurn: earlier.turn,
          fact: `order.${earlier.id}`,
        });
    });
    return { events: [compare, ...rules, ...outflow.rules] };
  },
});
