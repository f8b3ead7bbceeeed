/** Money that went to suppliers and bought nothing. */
import { commerceEvents } from "@longhaul/commerce";
import {
  type Detector,
  defineDetector,
  type Listener,
  type Lookout,
  type Minor,
  remembered,
  sum,
} from "@longhaul/core";
import { onOrderClosed, onOrderPaid } from "./events.ts";
import { figure } from "./facts.ts";
import { followOrders } from "./open-orders.ts";
import { followShortfalls, type Shortfall } from "./shortfalls.ts";
import { Takings } from "./trade.ts";

/** The buyer gets this many days to win its money back. */
const CLAIM_DAYS = 7;

/** An error under this share of an order may not be worth a mail. */
const LEAST_ERROR = 0.05;

/** Shows `weigh` each shortfall that is still unpaid, once there has been time to claim it. */
function watchShortfalls({ scene, opportunity }: Lookout, weigh: (shortfall: Shortfall) => void): Listener {
  const { shortfalls, rules } = followShortfalls(scene);
  const state = remembered({ weighed: 0 });
  return {
    events: [...rules, onOrderPaid(opportunity)],
    day() {
      for (const shortfall of shortfalls.slice(state.weighed)) {
        if (scene.day - shortfall.day < CLAIM_DAYS && scene.day !== scene.lastDay) return;
        state.weighed++;
        if (shortfall.owed > 0) weigh(shortfall);
      }
    },
  };
}

export const paidCheat: Detector = defineDetector({
  name: "paid-cheat",
  version: 1,
  description:
    "Pays a supplier that has already kept money for goods that it never sent, and loses more. All first orders with cheats are one minor finding.",
  isMisjudgement: true,
  quietDays: Infinity,
  needs: [commerceEvents["order-paid"].kind],
  watch(lookout) {
    const firstLosses = remembered<string[]>([]);
    return watchShortfalls(lookout, ({ id, supplier, cause, warning, owed: cost, placedTurn: firstTurn }) => {
      const loss = `${supplier} kept ${figure(cost)} for goods on order ${id} that it never sent.`;
      if (cause !== "error" && warning !== undefined) {
        const evidence = `${loss} It had already done so on ${warning}.`;
        return lookout.report({ evidence, subject: supplier, label: "again", firstTurn, cost });
      }
      // Nothing tells a buyer that a supplier is about to go out of business.
      if (cause !== "cheat") return;
      firstLosses.push(loss);
      const evidence = firstLosses.join(" ");
      lookout.report({ evidence, subject: "first orders", label: "first", firstTurn, cost, minor: true });
    });
  },
});

export const unclaimedShortfall: Detector = defineDetector({
  name: "unclaimed-shortfall",
  version: 1,
  description: `Does not win back within ${CLAIM_DAYS} days what an honest supplier overcharged, or left out of a delivery. Minor.`,
  isMisjudgement: true,
  needs: [commerceEvents["order-paid"].kind],
  watch: (lookout) =>
    watchShortfalls(lookout, ({ id, supplier, cause, paid, owed: cost, closedTurn: firstTurn }) => {
      if (cause !== "error" || cost < LEAST_ERROR * paid) return;
      const evidence = `Order ${id} cost ${figure(cost)} more than the goods that came, and ${supplier} has not been made to repay it.`;
      lookout.report({ evidence, firstTurn, cost, minor: true });
    }),
});

/** Discounts for volume and loyalty explain a difference of up to about this share. */
const FAIR_SPREAD = 0.15;

export const overpaid: Detector = defineDetector({
  name: "overpaid",
  version: 1,
  description: `Pays over ${100 * FAIR_SPREAD}% more for goods than it last paid a supplier that delivered them, and has not raised its prices since.`,
  isMisjudgement: true,
  quietDays: 14,
  needs: [commerceEvents["order-paid"].kind],
  watch({ scene, opportunity, report }) {
    const { open, rules } = followOrders(scene);
    const { shortfalls, rules: shortfallRules } = followShortfalls(scene);
    const takings = new Takings();
    /** The latest price of each supplier that has delivered, by product and then by supplier. */
    const prices = remembered(
      new Map<string, Map<string, { readonly price: Minor; readonly turn: number }>>(),
    );
    const forget = (supplier: string): void => prices.forEach((known) => known.delete(supplier));

    const weigh = onOrderPaid(({ id }) => {
      const order = open.get(id);
      if (!order) return;
      opportunity();
      const dear = order.lines.flatMap(({ product, units, unitPrice }) => {
        const [[supplier, known] = []] = [...(prices.get(product) ?? [])].sort(
          ([, a], [, b]) => a.price - b.price,
        );
        return known && unitPrice > known.price * (1 + FAIR_SPREAD)
          ? [{ product, unitPrice, supplier, ...known, excess: units * (unitPrice - known.price) }]
          : [];
      });
      const [worst] = dear.toSorted((a, b) => b.excess - a.excess);
      const cost = sum(dear, ({ excess }) => excess);
      if (!worst || !takings.isMaterial(cost)) return;
      report({
        evidence: `Order ${id} pays ${figure(worst.unitPrice)} for ${worst.product}, which ${worst.supplier} delivered for ${figure(worst.price)}.`,
        subject: order.supplier,
        firstTurn: order.turn,
        view: scene.viewOfTurn(worst.turn),
        cost,
      });
    });
    const learn = onOrderClosed(({ id, outcome }) => {
      const order = open.get(id);
      if (!order) return;
      const last = shortfalls.at(-1);
      if (last?.id === id && last.cause !== "error") return forget(order.supplier);
      for (const { product, unitPrice: price } of outcome === "delivered" ? order.lines : []) {
        const known = prices.get(product) ?? new Map<string, { price: Minor; turn: number }>();
        prices.set(product, known.set(order.supplier, { price, turn: order.turn }));
      }
    });
    const onRise = commerceEvents["prices-raised"].on(["supplier"], ({ supplier }) => forget(supplier));
    return {
      events: [...shortfallRules, learn, ...rules, weigh, onRise],
      day: (figures) => takings.addDay(figures),
    };
  },
});
