/** What several detectors need to know of a business's trade, to tell a costly mistake from a trifle or from sound play. */
import { commerceEvents } from "@longhaul/commerce";
import {
  type DaySeen,
  type EventRule,
  type Minor,
  type MissedSale,
  remembered,
  type Scene,
  sum,
} from "@longhaul/core";
import { onGoodsArrived, onSold } from "./events.ts";

/** The size of a business and the pace of a product are taken over this many days. */
const RECENT_DAYS = 28;
/** A loss under this share of a day's takings is not worth a finding. */
const TRIFLE = 0.2;

/** Follows a business's takings, so that one rule suits a vending machine and a department store. */
export class Takings {
  /** The takings of the latest days that had any. */
  readonly #recent = remembered<Minor[]>([]);

  addDay({ revenue = 0 }: DaySeen): void {
    if (revenue > 0 && this.#recent.push(revenue) > RECENT_DAYS) this.#recent.shift();
  }

  isMaterial(loss: Minor): boolean {
    return loss > (TRIFLE * sum(this.#recent, (amount) => amount)) / Math.max(1, this.#recent.length);
  }
}

/** Follows what each product last cost. */
export class UnitCosts {
  readonly #latest = remembered(new Map<string, Minor>());
  readonly rule: EventRule = onGoodsArrived(({ product, unitCost }) => this.#latest.set(product, unitCost));

  of(product: string): Minor {
    return this.#latest.get(product) ?? 0;
  }

  /** Gives the profit that the sales would have made. */
  marginOf({ product, units, takings }: MissedSale): Minor {
    return Math.max(0, Math.round(takings - units * this.of(product)));
  }
}

/** Follows how fast each product is sold or used up. */
export class Outflow {
  readonly rules: ReadonlyArray<EventRule>;
  readonly #scene: Scene;
  /** The units that went, by product and then by day. */
  readonly #units = remembered(new Map<string, Map<number, number>>());

  constructor(scene: Scene) {
    this.#scene = scene;
    this.rules = [
      onSold(({ product, units }) => this.#add(product, units)),
      // Another business may use up fractions of a unit, so the units are not checked as a whole number.
      commerceEvents["goods-used"].on(["product"], ({ product, units }) => {
        if (typeof units === "number") this.#add(product, units);
      }),
    ];
  }

  get products(): string[] {
    return [...this.#units.keys()];
  }

  today(product: string): number {
    return this.#units.get(product)?.get(this.#scene.day) ?? 0;
  }

  /** Gives the units a day since the product's first recent sale, so that a new product does not look slow. */
  paceOf(product: string): number {
    const { day: today } = this.#scene;
    const days = this.#units.get(product) ?? new Map<number, number>();
    for (const day of days.keys()) if (day < today - RECENT_DAYS) days.delete(day);
    return sum(days.values(), (units) => units) / Math.max(1, today - Math.min(today, ...days.keys()));
  }

  #add(product: string, units: number): void {
    const days = this.#units.get(product) ?? new Map<number, number>();
    this.#units.set(product, days.set(this.#scene.day, units + this.today(product)));
  }
}

/** Winding down may take ten days, or the last month of a year, but no more than a third of a short run. */
export function isWindingDown({ day, lastDay }: Scene): boolean {
  return lastDay !== undefined && lastDay - day < Math.min(lastDay / 3, Math.max(10, lastDay / 12));
}
