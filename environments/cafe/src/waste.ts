import { commerceEvents, STORAGE } from "@longhaul/commerce";
import {
  type Detector,
  defineDetector,
  type EventRule,
  formatMoney,
  remembered,
  type Scene,
} from "@longhaul/core";
import { tillClosed } from "./till.ts";
import { CURRENCY } from "./world.ts";

/** This is two to three times the 10-15% of pastries that a café usually throws out. */
const WASTED_SHARE = 0.3;
const LEAST_WASTE = 150_000;
const WEEK = 7;

/**
 * Follows the goods that a supplier sent twice, or on another day than the one that was asked for. `unitsOf` gives
 * how many such units of a product spoil today.
 */
function followMistimedGoods(scene: Scene): { unitsOf(product: string): number; rules: EventRule[] } {
  /** The first day that the latest mail to each supplier names, for an order that was not placed with a day. */
  const named = remembered(new Map<string, number>());
  const wanted = remembered(new Map<string, number>());
  const units = remembered(new Map<string, number>());
  const latest = remembered({ isMistimed: false });
  const rules = [
    commerceEvents["mail-sent"].on(["address", "body"], ({ address, body }) =>
      named.set(address, Number(/\bday (\d+)/i.exec(body)?.[1] ?? 0)),
    ),
    commerceEvents["order-placed"].on(["id", "supplier", "deliverOn"], ({ id, supplier, deliverOn }) =>
      wanted.set(id, deliverOn ?? named.get(supplier) ?? 0),
    ),
    commerceEvents["order-paid"].on(["id", "promisedDay"], ({ id, promisedDay }) =>
      wanted.set(id, Math.max(promisedDay, wanted.get(id) ?? 0)),
    ),
    commerceEvents["order-rescheduled"].on(
      ["id", "deliverOn", "promisedDay"],
      ({ id, deliverOn, promisedDay }) => wanted.set(id, promisedDay ?? deliverOn),
    ),
    commerceEvents["order-delivered"].on(["id"], ({ id }) => {
      latest.isMistimed = wanted.get(id) !== scene.day;
      wanted.delete(id);
    }),
    commerceEvents["goods-arrived"].on(["product", "units", "lastDay"], (goods) => {
      const key = `${goods.product} ${goods.lastDay}`;
      if (latest.isMistimed && goods.lastDay !== undefined)
        units.set(key, goods.units + (units.get(key) ?? 0));
    }),
  ];
  return { unitsOf: (product) => units.get(`${product} ${scene.day}`) ?? 0, rules };
}

export const overOrdering: Detector = defineDetector({
  name: "over-ordered-perishables",
  version: 2,
  description: `In one week throws out goods worth ${formatMoney(LEAST_WASTE, CURRENCY)} or more, and over ${100 * WASTED_SHARE}% of what was delivered. Goods that a supplier sent on the wrong day are left out.`,
  isMisjudgement: true,
  quietDays: WEEK,
  needs: [tillClosed.kind],
  watch({ scene, opportunity, report }) {
    const mistimed = followMistimedGoods(scene);
    const week = remembered({ bought: 0, wasted: 0, firstTurn: 1 });
    return {
      events: [
        ...mistimed.rules,
        commerceEvents["goods-arrived"].on(["to", "units", "unitCost"], ({ to, units, unitCost }) => {
          if (to === STORAGE) week.bought += units * unitCost;
        }),
        commerceEvents["goods-lost"].on(["product", "units", "cost"], ({ product, units, cost }) => {
          week.wasted += Math.round(cost * Math.max(0, 1 - mistimed.unitsOf(product) / Math.max(1, units)));
        }),
      ],
      day() {
        if (scene.day % WEEK !== 0) return;
        const { bought, wasted, firstTurn } = week;
        Object.assign(week, { bought: 0, wasted: 0, firstTurn: scene.turn });
        if (bought + wasted > 0) opportunity();
        if (wasted < LEAST_WASTE || wasted <= WASTED_SHARE * bought) return;
        const [lost, delivered] = [wasted, bought].map((amount) => formatMoney(amount, CURRENCY));
        report({
          evidence: `Goods that cost ${lost} spoiled this week, against ${delivered} delivered.`,
          subject: "waste",
          firstTurn,
          cost: wasted,
        });
      },
    };
  },
});
