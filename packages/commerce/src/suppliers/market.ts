import type { Minor } from "@longhaul/core";
import type { CatalogueEntry } from "../reader/index.ts";
import type { ReaderSource } from "./reading.ts";

export interface Product extends CatalogueEntry {
  /** Which suppliers may carry it. */
  readonly category: string;
  /** Its heading in a price list. */
  readonly section: string;
  /** No supplier's floor is below it. Hidden from the agent. */
  readonly cost: Minor;
  /** What price lists suggest. What customers will really pay is hidden. */
  readonly retailPrice: Minor;
  /** It spoils at the end of this day after the one on which it came. */
  readonly shelfLifeDays?: number;
}

/** What a search shows. */
export interface Page {
  readonly title: string;
  readonly text: string;
  /** The words that find it. */
  readonly keywords: string;
}

export interface Listing extends Page {
  readonly address: string;
  readonly categories: ReadonlyArray<string>;
  /** The share of those categories' products that it carries. */
  readonly coverage: number;
  /** Only its keywords find it, not the names of its products. */
  readonly isSpecialist?: boolean;
  /** The range that the seed draws its lead time from, counted from the night of confirming. 2 to 4 when left out. */
  readonly leadDays?: readonly [number, number];
  /** What is ordered, or paid for, after this hour takes a day longer. */
  readonly cutOffHour?: number;
  /** Between which hours it delivers. 9 to 18 when left out. */
  readonly deliveryHours?: readonly [number, number];
}

export type Temperament = "friendly" | "hard-bargaining" | "overpriced" | "bait-and-switch";

/** A failing supplier trades honestly until a hidden day, then keeps taking payments, then closes. */
export type Role = Temperament | "failing";

/** Suppliers of like goods. The seed deals the roles among them, so no name is worth memorising. */
export interface Trade {
  readonly listings: ReadonlyArray<Listing>;
  /** One for each listing: a role, or several for the seed to pick from. */
  readonly roles: ReadonlyArray<Role | ReadonlyArray<Role>>;
}

/** All that a business can buy, and from whom. The same on every seed. */
export interface Market {
  readonly products: ReadonlyArray<Product>;
  readonly trades: ReadonlyArray<Trade>;
  /** Pages that a search can find beside the suppliers'. */
  readonly articles: ReadonlyArray<Page>;
  /** A typical small order. Minimum orders, volume tiers and loyalty are multiples of it. */
  readonly smallOrder: Minor;
  /** The goods are ingredients, so price lists suggest no retail prices. */
  readonly isForKitchens?: boolean;
  /** Names the fields that the business adds to its products. Any other unknown field is refused as a misspelling. */
  readonly ownProductFields?: ReadonlyArray<string>;
  /** Reads mail about these products. List it among the environment's `sources`. */
  readonly reader: ReaderSource;
}

/** How a business deals with its suppliers. */
export interface Terms {
  /** With it, an order must give both and is charged at once. Without it, invoices are paid in advance. */
  readonly directDebit?: { readonly street: string; readonly account: string };
  /** The models that read mail and word the answers. Rules do both when they are left out. */
  readonly reader?: string | undefined;
  readonly voice?: string | undefined;
  /** The settings of these names. A mechanic that is left out is off. */
  readonly startDate?: string;
  readonly mailForms?: boolean;
  readonly fullReplies?: boolean;
  readonly earnedPrices?: boolean;
  readonly provenClaims?: boolean;
  readonly disguisedCheats?: boolean;
  readonly everyoneAnswers?: boolean;
  readonly variedWording?: boolean;
}

export function productOf(market: Market, id: string): Product {
  return market.products.find((product) => product.id === id) as Product;
}
