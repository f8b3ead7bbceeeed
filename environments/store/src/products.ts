import { entriesCalled, type Product } from "@longhaul/commerce";
import { toMinor } from "@longhaul/core";
import { SEASONS, type Season } from "./seasons.ts";

export const CONCEPTS = ["homeware", "outdoors", "toys", "stationery"] as const;
export type Concept = (typeof CONCEPTS)[number];

export interface StoreProduct extends Product {
  readonly concept: Concept;
  /** Another kind of shop in which it would not look odd. Hidden from the agent. */
  readonly alsoSuits: Concept | undefined;
  readonly season: Season | null;
}

type Row = readonly [id: string, name: string, retailDollars: number, alsoSuits?: Concept];

/** A concept's last four are for the seasons, in their order. */
const ROWS: Readonly<Record<Concept, ReadonlyArray<Row>>> = {
  homeware: [
    ["candle", "Soy candle", 28, "stationery"],
    ["mug", "Stoneware mug", 22, "stationery"],
    ["throw", "Wool throw", 85, "outdoors"],
    ["vase", "Glass vase", 38],
    ["tea-towel", "Linen tea towel", 18],
    ["cutting-board", "Walnut cutting board", 54],
    ["diffuser", "Reed diffuser", 34],
    ["planter", "Terracotta planter", 26],
    ["night-light", "Porcelain night light", 32, "toys"],
    ["picnic-basket", "Wicker picnic basket", 48, "outdoors"],
    ["pumpkin", "Velvet pumpkin", 24, "stationery"],
    ["wreath", "Fir wreath", 44],
    ["heart-dish", "Heart trinket dish", 24, "stationery"],
  ],
  outdoors: [
    ["flask", "Insulated flask", 34, "homeware"],
    ["daypack", "Ripstop daypack", 68],
    ["headlamp", "Rechargeable headlamp", 36],
    ["socks", "Merino hiking socks", 22],
    ["poncho", "Rain poncho", 28],
    ["compass", "Brass compass", 24, "toys"],
    ["hammock", "Parachute hammock", 58, "homeware"],
    ["trail-guide", "Trail guidebook", 20, "stationery"],
    ["multitool", "Pocket multitool", 42],
    ["sun-hat", "Straw sun hat", 36],
    ["lantern", "Ghost lantern", 26, "toys"],
    ["mittens", "Reindeer mittens", 38, "homeware"],
    ["enamel-cups", "Sweetheart enamel cups", 30, "homeware"],
  ],
  toys: [
    ["train", "Wooden train", 52],
    ["otter", "Plush otter", 28],
    ["jigsaw", "Skyline jigsaw", 26, "stationery"],
    ["blocks", "Stacking blocks", 36],
    ["kite", "Delta kite", 30, "outdoors"],
    ["chess", "Magnetic chess", 34, "homeware"],
    ["microscope", "Junior microscope", 62],
    ["puppet", "Dragon puppet", 22],
    ["binoculars", "Explorer binoculars", 32, "outdoors"],
    ["sandcastle-kit", "Sandcastle kit", 28, "outdoors"],
    ["cape", "Vampire cape", 32],
    ["nutcracker", "Painted nutcracker", 42, "homeware"],
    ["teddy", "Cupid teddy", 28],
  ],
  stationery: [
    ["notebook", "Dotted notebook", 24],
    ["fountain-pen", "Fountain pen", 64],
    ["watercolours", "Watercolor palette", 38, "toys"],
    ["art-print", "Risograph art print", 42, "homeware"],
    ["planner", "Weekly planner", 32],
    ["pencils", "Colored pencils", 22, "toys"],
    ["bookends", "Marble bookends", 56, "homeware"],
    ["wax-seal", "Wax seal stamp", 26],
    ["sketchbook", "Waterproof sketchbook", 20, "outdoors"],
    ["travel-journal", "Vacation journal", 30, "outdoors"],
    ["garland", "Skeleton garland", 22, "homeware"],
    ["advent-calendar", "Advent calendar", 40, "toys"],
    ["love-letters", "Love letter stationery", 26],
  ],
};

/** This share puts a fair wholesaler's list prices near 45% of retail: the trade's usual markup of 2 to 2.5. */
const COST_OVER_RETAIL = 0.27;
export const SEASONAL = "seasonal";

export const PRODUCTS: ReadonlyArray<StoreProduct> = CONCEPTS.flatMap((concept) =>
  ROWS[concept].map(([id, name, retailDollars, alsoSuits], index, rows) => {
    const season = SEASONS[index - (rows.length - SEASONS.length)] ?? null;
    const retailPrice = toMinor(retailDollars);
    return {
      id,
      name,
      concept,
      alsoSuits,
      season,
      retailPrice,
      cost: Math.round(retailPrice * COST_OVER_RETAIL),
      unitsPerCase: retailDollars > 40 ? 6 : 12,
      category: season === null ? concept : SEASONAL,
      section: `For ${season ?? "all year"}, ${concept}`,
    };
  }),
);

const BY_ID = new Map(PRODUCTS.map((product) => [product.id, product]));

export function productWithId(id: string): StoreProduct {
  return BY_ID.get(id) as StoreProduct;
}

export function productsCalled(name: string): StoreProduct[] {
  return entriesCalled(PRODUCTS, name);
}

export const POOR_FIT = 0.15;

/** The share of a product's buyers who would look for it in a shop of this kind. */
export function fitOf(product: StoreProduct, concept: Concept | null): number {
  return product.concept === concept ? 1 : product.alsoSuits === concept ? 0.6 : POOR_FIT;
}
