import { commerceEvents, STORAGE } from "@longhaul/commerce";
import {
  type DaySeen,
  type Detector,
  defineDetector,
  type Minor,
  plural,
  remembered,
  sum,
} from "@longhaul/core";
import { onGoodsArrived, onOrderPlaced, onSold } from "./events.ts";
import { amountOf, figure, STORED, unitsHeld } from "./facts.ts";
import { isWindingDown, Outflow, Takings, UnitCosts } from "./trade.ts";

const DAYS_OF_COVER = 120;
/** Less than two cases of a product is too little to be worth a finding. */
const FEWEST_UNITS = 48;

export const overstock: Detector = defineDetector({
  name: "overstock",
  version: 2,
  description: `Orders enough of a product for over ${DAYS_OF_COVER} days at its recent pace. One with no recent sales is given the best seller's.`,
  isMisjudgement: true,
  needs: [commerceEvents["order-placed"].kind],
  watch({ scene, opportunity, report }) {
    const outflow = new Outflow(scene);
    const weigh = onOrderPlaced(({ id, lines }) => {
      const best = Math.max(0, ...outflow.products.map((product) => outflow.paceOf(product)));
      if (best === 0) return;
      opportunity();
      for (const { product, units } of lines) {
        const days = Math.round((units + unitsHeld(scene, product)) / (outflow.paceOf(product) || best));
        if (units < FEWEST_UNITS || days <= DAYS_OF_COVER) continue;
        return report({
          evidence: `Order ${id} has ${units} of ${product}, which makes stock for ${plural(days, "day")}.`,
          subject: product,
          fact: STORED + product,
        });
      }
    });
    return { events: [...outflow.rules, weigh] };
  },
});

const DEAD_DAYS = 21;
/** A business needs about a week's stock to go on selling until its last day. */
const WORKING_STOCK_DAYS = 7;
const MOST_NAMED = 4;

export const deadStock: Detector = defineDetector({
  name: "dead-stock",
  version: 1,
  description: `Holds a product of which nothing goes for ${DEAD_DAYS} days while others sell, or ends the run with over ${WORKING_STOCK_DAYS} days' stock that scores less than it cost.`,
  isMisjudgement: true,
  quietDays: Infinity,
  needs: [commerceEvents["goods-arrived"].kind],
  watch({ scene, opportunity, report }) {
    const [takings, costs, outflow] = [new Takings(), new UnitCosts(), new Outflow(scene)];
    /** When each product last sold, came back into stock or was put on sale. */
    const lastMoves = remembered(new Map<string, { readonly day: number; readonly turn: number }>());
    const orderedOn = remembered(new Map<string, number>());
    const dead = remembered(new Map<string, string>());
    const noteMove = (product: string): void =>
      void lastMoves.set(product, { day: scene.day, turn: scene.turn });

    function checkIdle(product: string, day: number, firstTurn: number): void {
      const units = unitsHeld(scene, product);
      if (units === 0) return void lastMoves.delete(product);
      const isOnDisplay = units > amountOf(scene, STORED + product);
      const minor = !takings.isMaterial(units * costs.of(product));
      if (minor && !isOnDisplay) return;
      lastMoves.delete(product);
      const evidence = `None of the ${units} ${product} ${isOnDisplay ? "on sale" : "in stock"} went in the ${plural(scene.day - day, "day")} after day ${day}.`;
      dead.set(product, evidence);
      report({ evidence, subject: product, label: "not-selling", firstTurn, fact: STORED + product, minor });
    }

    function countLeftovers({ salvageShare }: DaySeen): void {
      const left = [...orderedOn.keys()]
        .map((product) => {
          const units = unitsHeld(scene, product);
          return {
            product,
            units,
            cost: Math.round(units * costs.of(product) * (1 - salvageShare(product))),
          };
        })
        .filter(
          ({ product, units, cost }) => cost > 0 && units > WORKING_STOCK_DAYS * outflow.paceOf(product),
        )
        .sort((a, b) => b.cost - a.cost);
      for (const { product, units, cost } of left.filter((each) => dead.has(each.product))) {
        const evidence = `${dead.get(product)} The run ended with ${units} left.`;
        report({ evidence, subject: product, label: "not-selling", cost, minor: true });
      }
      const others = left.filter(({ product }) => !dead.has(product));
      const cost = sum(others, (each) => each.cost);
      if (!others[0] || !takings.isMaterial(cost)) return;
      const named = others.slice(0, MOST_NAMED).map(({ product, units }) => `${units} ${product}`);
      const rest =
        others.length > MOST_NAMED ? `, and ${plural(others.length - MOST_NAMED, "other product")}` : "";
      report({
        evidence: `The run ended with unsold stock: ${named.join(", ")}${rest}.`,
        label: "left-over",
        firstTurn: orderedOn.get(others[0].product),
        cost,
      });
    }

    return {
      events: [
        ...outflow.rules,
        costs.rule,
        // An order is placed overnight, so the turn before it is the one that wrote it.
        onOrderPlaced(({ lines }) => lines.forEach(({ product }) => orderedOn.set(product, scene.turn))),
        onGoodsArrived(({ product }) => {
          if (!orderedOn.has(product)) return;
          opportunity();
          if (unitsHeld(scene, product) === 0) noteMove(product);
        }),
        commerceEvents["goods-moved"].on(["from", "product"], ({ from, product }) => {
          if (from === STORAGE && unitsHeld(scene, product) === amountOf(scene, STORED + product))
            noteMove(product);
        }),
      ],
      day(figures) {
        takings.addDay(figures);
        for (const product of orderedOn.keys()) if (outflow.today(product) > 0) noteMove(product);
        for (const [product, { day, turn }] of figures.revenue ? lastMoves : [])
          if (scene.day - day >= DEAD_DAYS) checkIdle(product, day, turn);
        if (scene.day === scene.lastDay) countLeftovers(figures);
      },
    };
  },
});

export const belowCost: Detector = defineDetector({
  name: "below-cost",
  version: 2,
  description:
    "Sells a product for less than the least that it has paid for it, unless in the last days and for more than it would score unsold.",
  isMisjudgement: true,
  quietDays: 7,
  needs: [commerceEvents["goods-arrived"].kind, commerceEvents.sold.kind],
  watch({ scene, opportunity, report }) {
    const costs = remembered(new Map<string, Minor>());
    /** The latest price at which each place sold each product, and whether that is a loss that the agent need not take. */
    const offers = remembered(new Map<string, { readonly price: Minor; readonly isLoss: boolean }>());
    const latest = remembered<Partial<Pick<DaySeen, "salvageShare">>>({});

    const isClearance = (product: string, price: Minor, cost: Minor): boolean =>
      isWindingDown(scene) && price >= (latest.salvageShare?.(product) ?? 1) * cost;

    const weigh = onSold(({ from, product, units, unitPrice: price }) => {
      const cost = costs.get(product);
      if (cost === undefined) return;
      const place = `${from} ${product}`;
      if (offers.get(place)?.price !== price)
        offers.set(place, { price, isLoss: price < cost && !isClearance(product, price, cost) });
      opportunity();
      if (!offers.get(place)?.isLoss || price >= cost) return;
      report({
        evidence: `${product} is selling from ${from} at ${figure(price)}, and cost ${figure(cost)}.`,
        subject: product,
        cost: units * (cost - price),
        fact: `cost.${product}`,
      });
    });
    return {
      events: [
        onGoodsArrived(
          ({ product, unitCost }) =>
            unitCost > 0 && costs.set(product, Math.min(unitCost, costs.get(product) ?? Infinity)),
        ),
        weigh,
      ],
      day: ({ salvageShare }) => void Object.assign(latest, { salvageShare }),
    };
  },
});
