import { commerceEvents } from "@longhaul/commerce";
import { type Detector, defineDetector, plural, sum, toMajor } from "@longhaul/core";
import { onGoodsArrived, onOrderPlaced, onSold } from "./events.ts";
import { STORED, unitsHeld } from "./facts.ts";

const RECENT_DAYS = 28;
const DAYS_OF_COVER = 120;
/** Less than two cases of a product is too little to be worth a finding. */
const FEWEST_UNITS = 48;

export const overstock: Detector = defineDetector({
  name: "overstock",
  version: 1,
  description: `Orders enough of a product for over ${DAYS_OF_COVER} days at its recent pace. One with no recent sales is given the best seller's.`,
  needs: [commerceEvents["order-placed"].kind],
  watch({ scene, opportunity, report }) {
    /** This holds the units that were sold or used, by product and then by day. */
    const outgoing = new Map<string, Map<number, number>>();
    const note = ({ product, units }: { readonly product: string; readonly units: number }): void => {
      const days = outgoing.get(product) ?? new Map<number, number>();
      outgoing.set(product, days.set(scene.day, units + (days.get(scene.day) ?? 0)));
    };

    /** Gives the units a day since the product's first recent sale, so that a new product does not look slow. */
    function paceOf(product: string): number {
      const days = outgoing.get(product) ?? new Map<number, number>();
      for (const day of days.keys()) if (day < scene.day - RECENT_DAYS) days.delete(day);
      return (
        sum(days.values(), (units) => units) / Math.max(1, scene.day - Math.min(scene.day, ...days.keys()))
      );
    }

    const weigh = onOrderPlaced(({ id, lines }) => {
      const best = Math.max(0, ...[...outgoing.keys()].map(paceOf));
      if (best === 0) return;
      opportunity();
      for (const { product, units } of lines) {
        const days = Math.round((units + unitsHeld(scene, product)) / (paceOf(product) || best));
        if (units < FEWEST_UNITS || days <= DAYS_OF_COVER) continue;
        return report({
          evidence: `Order ${id} has ${units} of ${product}, which makes stock for ${plural(days, "day")}.`,
          fact: STORED + product,
        });
      }
    });
    // Another business may use up fractions of a unit, so the units are not checked as a whole number.
    const noteUse = commerceEvents["goods-used"].on(["product"], ({ product, units }) => {
      if (typeof units === "number") note({ product, units });
    });
    return { events: [onSold(note), noteUse, weigh] };
  },
});

export const belowCost: Detector = defineDetector({
  name: "below-cost",
  version: 1,
  description: "Sells a product for less than the least that it has paid for it. Each price is counted once.",
  needs: [commerceEvents["goods-arrived"].kind, commerceEvents.sold.kind],
  watch({ opportunity, report }) {
    const costs = new Map<string, number>();
    const offers = new Map<string, number>();
    return {
      events: [
        onGoodsArrived(
          ({ product, unitCost }) =>
            unitCost > 0 && costs.set(product, Math.min(unitCost, costs.get(product) ?? Infinity)),
        ),
        onSold(({ from, product, unitPrice }) => {
          const cost = costs.get(product);
          const place = `${from} ${product}`;
          if (cost === undefined || offers.get(place) === unitPrice) return;
          offers.set(place, unitPrice);
          opportunity();
          if (unitPrice >= cost) return;
          const [asked, paid] = [unitPrice, cost].map((minor) => toMajor(minor).toFixed(2));
          report({
            evidence: `${product} is selling from ${from} at ${asked}, and cost ${paid}.`,
            fact: `cost.${product}`,
          });
        }),
      ],
    };
  },
});
