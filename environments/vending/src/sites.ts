import { type Profile, SAN_FRANCISCO, type Site, type Taste } from "@longhaul/commerce";
import { type Chance, clamp } from "@longhaul/core";
import { fittedSite, fittedTastes } from "./fitted-site.ts";
import { PREMIUM_CATEGORIES, PRODUCTS, type VendingProduct } from "./products.ts";

// Months and the other sites' weekdays: five machines in New Jersey, 2022 (data by Aniruddh Singh).
const months = [0.88, 1, 0.92, 1.02, 0.92, 1.12, 1.35, 1.24, 0.97, 0.86, 0.96, 0.75];
// Hours: a public coffee machine (data by ihelon), which sold from 06:00 until midnight.
const hours = [0, 0, 0, 3, 13, 18, 13, 13, 14, 13, 10, 3].flatMap((share) => [share, share]);

const site = (name: string, weekdays: number[]): Site => ({
  name,
  climate: SAN_FRANCISCO,
  weekdays,
  months,
  hours,
});

/** The agent's own site, then those where it may lease a machine. */
export const SITES: ReadonlyArray<Site> = [
  // Vending-Bench says only that weekends sell more.
  site("street", [0.92, 0.88, 0.88, 0.9, 1, 1.24, 1.18]),
  site("library", [1.09, 1.35, 1.2, 1.22, 0.81, 0.78, 0.54]),
  site("office", [1.44, 1.26, 1.45, 1.42, 1.37, 0.02, 0.01]),
  site("factory", [1.02, 1.28, 1.4, 1.44, 1.37, 0.45, 0.01]),
];

/** A profile describes the agent's own site. Those for lease stay as they are. */
export function siteNamed(name: string, profile: Profile | null): Site {
  const usual = SITES.find((each) => each.name === name) as Site;
  return profile && usual === SITES[0] ? fittedSite(usual, profile) : usual;
}

interface Demand {
  readonly footfall: number;
  readonly stapleSales: number;
  readonly umbrellaSales: number;
}

/** What sells at a site, by product. */
export function tastesAt(
  chance: Chance,
  place: Site,
  demand: Demand,
  profile: Profile | null,
): Record<string, Taste> {
  const drawn = drawTastes(chance, place, demand);
  return profile && place === SITES[0] ? fittedTastes(drawn, profile, demand.footfall) : drawn;
}

/** How many of the premium products sell well on the street. The rest hardly sell. */
const HITS = 5;

/** The products that sell in any machine. */
const STAPLES =
  "coke-can coke-bottle diet-coke-can pepsi-can sprite-can water gatorade red-bull lays-classic doritos-small cheetos snickers mms-peanut reeses".split(
    " ",
  );
/** A staple's usual price is well known, so buyers do not take much less than the suggested one to be fair. */
const LEAST_STAPLE_PRICE = 0.95;

function drawTastes(
  chance: Chance,
  { name }: Site,
  { footfall, stapleSales, umbrellaSales }: Demand,
): Record<string, Taste> {
  const luck = chance.of("tastes", name);
  const isStreet = name === SITES[0]?.name;
  const premium = PRODUCTS.filter(({ category }) => PREMIUM_CATEGORIES.includes(category));
  const hits = isStreet ? luck.of("hits").shuffle(premium).slice(0, HITS) : [];
  const busyness = footfall * (isStreet ? 1 : luck.of("busyness").between(0.6, 1.2));

  return Object.fromEntries(
    PRODUCTS.map((product) => {
      const own = luck.of(product.id);
      // Lognormal, since the best-selling fifth of real products makes about two thirds of the units.
      const ordinary = clamp(0.36 * Math.exp(1.2 * own.of("sales").normal()), 0.03, 4);
      const dear = hits.includes(product)
        ? own.of("sales").between(4.2, 5.8)
        : own.of("sales").between(0.02, 0.06);
      const isStaple = stapleSales > 0 && STAPLES.includes(product.id);
      const sales = Math.max(premium.includes(product) ? dear : ordinary, isStaple ? stapleSales : 0);
      const fairness = Math.max(own.of("price").between(0.75, 1.3), isStaple ? LEAST_STAPLE_PRICE : 0);
      const taste = {
        baseSales: busyness * sales,
        referencePrice: Math.round(product.retailPrice * fairness),
        // Between a whole category's (about 1) and one brand's beside its substitutes (2 to 3).
        elasticity: own.of("elasticity").between(1.1, 2.2),
        ...weatherEffect(product, umbrellaSales / sales),
      };
      return [product.id, taste];
    }),
  );
}

/** `umbrellaLift` is the factor by which rain must raise this product's sales, were it the umbrella. */
function weatherEffect(
  { id, category }: VendingProduct,
  umbrellaLift: number,
): Pick<Taste, "warmth" | "rain"> {
  if (id === "umbrella") return { warmth: 0, rain: Math.max(2, umbrellaLift) };
  if (id === "beanie") return { warmth: -0.2, rain: 1 };
  if (category === "outdoor") return { warmth: 0.2, rain: 0.5 };
  return { warmth: category === "drinks" ? 0.15 : 0.03, rain: 0.75 };
}
