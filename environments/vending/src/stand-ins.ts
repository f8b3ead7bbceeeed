import { entriesCalled, type Profile } from "@longhaul/commerce";
import { type Minor, toMinor } from "@longhaul/core";
import { PREMIUM_CATEGORIES, PRODUCTS, type VendingProduct } from "./products.ts";

/** The number of different products that holds the most buyers. */
export const IDEAL_VARIETY = 10;
const SLOTS_OF_A_SIZE = 6;

/** A product of the catalogue that plays the part of a real one. */
export interface StandIn {
  readonly product: VendingProduct;
  readonly share: number;
  readonly price: Minor;
}

type Real = Profile["products"][number];

const ORDINARY = PRODUCTS.filter(({ category }) => !PREMIUM_CATEGORIES.includes(category));
const UNNAMED: Real = { name: "", share: 1 / IDEAL_VARIETY, price: null };

/** Picks the product that shares the most words with a real one, and among those the nearest in price. */
function likest({ name, price }: Real, choices: ReadonlyArray<VendingProduct>): VendingProduct {
  const gap = ({ retailPrice }: VendingProduct): Minor =>
    price === null ? 0 : Math.abs(retailPrice - toMinor(price));
  const alike = entriesCalled(choices, name, { strictness: "most-words" });
  return alike.toSorted((a, b) => gap(a) - gap(b))[0] as VendingProduct;
}

/** Gives a stand-in for each of a profile's best sellers, best first. The first ten fit in one machine together. */
export function standInsFor({ products }: Profile): StandIn[] {
  const sellers = products.filter(({ share }) => share > 0).toSorted((a, b) => b.share - a.share);
  const reals = sellers.length > 0 ? sellers : Array.from({ length: IDEAL_VARIETY }, () => UNNAMED);
  const chosen: StandIn[] = [];
  for (const real of reals.slice(0, ORDINARY.length)) {
    const hasRoom = ({ size }: VendingProduct): boolean =>
      chosen.length >= IDEAL_VARIETY ||
      chosen.filter(({ product }) => product.size === size).length < SLOTS_OF_A_SIZE;
    const free = ORDINARY.filter((each) => hasRoom(each) && !chosen.some(({ product }) => product === each));
    const product = likest(real, free);
    chosen.push({ product, share: real.share, price: toMinor(real.price ?? 0) || product.retailPrice });
  }
  return chosen;
}
