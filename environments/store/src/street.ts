import { type Labour, SAN_FRANCISCO, type Site, type Taste, withProfile } from "@longhaul/commerce";
import { type Chance, groupBy, sum } from "@longhaul/core";
import { CONCEPTS, type Concept, PRODUCTS, type StoreProduct } from "./products.ts";
import type { Settings } from "./settings.ts";

const UNION_STREET: Site = {
  name: "union-street",
  climate: SAN_FRANCISCO,
  // These multipliers come from a vending machine in a shopping centre.
  weekdays: [1.09, 0.88, 0.73, 0.73, 0.93, 1.43, 1.21],
  // A souvenir shop's year, flattened, since seasonal goods add a peak of their own.
  months: [0.7, 0.8, 0.95, 0.9, 0.9, 0.9, 0.95, 0.95, 0.95, 1, 1.2, 1.8],
  hours: [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 5, 9, 12, 12, 12, 12, 11, 10, 8, 4, 2, 0, 0, 0],
};

export function siteOf({ site }: Settings): Site {
  return withProfile(UNION_STREET, site);
}

/** The minimum wage is San Francisco's from July 2025. The rest is estimated, and simpler than the law. */
export const LABOUR: Labour = {
  role: "shop assistant",
  minimumWage: 1918,
  usualWage: 2300,
  onCosts: 0.12,
  sickPay: 1,
  daysBetweenPaydays: 14,
  noticeDays: 14,
  workingTime: { week: 40, dailyRest: 11, weeklyRest: 24 },
  fine: 200_000,
  firstNames:
    "Ada Ben Cleo Dev Elena Felix Gia Hugo Imani Jules Kenji Lucia Mateo Nia Oscar Paloma Quinn Rosa Theo Uma Vic Wren".split(
      " ",
    ),
  lastNames:
    "Abara Brandt Castell Dunmore Esparza Fenwick Galang Hollis Ibarra Joshi Kwan Lindqvist Marrow Nakada Okoro Pruitt Quill Reyes Soto Tran".split(
      " ",
    ),
};

export interface Liking extends Taste {
  /** The share of buyers who come to regret it. */
  readonly regret: number;
}

/** What the people nearby want. It is hidden from the agent. */
export interface Neighbourhood {
  /** How much it wants each kind of shop. They average 1. */
  readonly appetites: Record<Concept, number>;
  /** How much the neighbourhood likes each product. */
  readonly likings: Record<string, Liking>;
}

/** The seed deals these appetites out among the concepts. */
const APPETITES = [0.8, 0.95, 1.05, 1.2];
/** Units a day that a line would sell at its reference price if nothing turned a buyer away. */
const LINE_SALES = { allYear: 9, seasonal: 22 };
/** What a well-run shop then sells on an ordinary day, when it is open all hours. It scales a profile. */
const USUAL_UNITS = 45;
const POPULARITY_SPREAD = 0.5;
/** One line in eight is badly made. */
const SHODDY = { share: 1 / 8, regret: 0.3 };

export function drawNeighbourhood(chance: Chance, { site, footfall }: Settings): Neighbourhood {
  const dealt = chance.of("appetites").shuffle(APPETITES);
  const appetites = Object.fromEntries(CONCEPTS.map((concept, at) => [concept, dealt[at]])) as Record<
    Concept,
    number
  >;
  const volume = footfall * (site ? site.unitsPerDay / USUAL_UNITS : 1);
  const popularityOf = ({ id }: StoreProduct): number =>
    Math.exp(POPULARITY_SPREAD * chance.of("popularity", id).normal());

  // Each range averages 1, so that a concept's worth is its appetite.
  const ranges = groupBy(PRODUCTS, ({ concept, category }) => `${concept} ${category}`);
  const likings = [...ranges.values()].flatMap((range) =>
    range.map((product): [string, Liking] => {
      const { id, concept, season, retailPrice } = product;
      const luck = chance.of("liking", id);
      const popularity = (popularityOf(product) * range.length) / sum(range, popularityOf);
      return [
        id,
        {
          baseSales: volume * appetites[concept] * popularity * LINE_SALES[season ? "seasonal" : "allYear"],
          referencePrice: Math.round(retailPrice * luck.of("worth").between(0.85, 1.3)),
          elasticity: luck.of("elasticity").between(1.3, 2.3),
          warmth: season === "summer" ? 0.2 : 0,
          rain: id === "poncho" ? 3 : 0.75,
          regret: luck.of("shoddy").happens(SHODDY.share)
            ? SHODDY.regret
            : luck.of("regret").between(0.02, 0.08),
        },
      ];
    }),
  );
  return { appetites, likings: Object.fromEntries(likings) };
}
