import { commerceEvents, STORAGE, stockFact } from "@longhaul/commerce";
import {
  type Detector,
  defineDetector,
  type EventRule,
  plural,
  remembered,
  type Scene,
} from "@longhaul/core";
import { productWithId } from "./products.ts";
import { hoursSet, seasonDated, shopDayBegun, shopDayEnded } from "./world.ts";

/** Up to two cases of a product are too few to be worth a finding. */
const FEWEST_UNITS = 24;

function unitsOf({ facts }: Scene, product: string): number {
  return Number(facts.get(stockFact(STORAGE, product)) ?? 0);
}

/**
 * Follows the calendar, by product. `ends` holds the last day of the current or next season, and `ended` holds
 * that of the season before, if the run saw it.
 */
function followSeasons(): { ends: Map<string, number>; ended: Map<string, number>; rule: EventRule } {
  const [ends, ended] = remembered([new Map<string, number>(), new Map<string, number>()] as const);
  const rule = seasonDated.on(["lastDay", "products"], ({ lastDay, products }) => {
    for (const product of products) {
      const earlier = ends.get(product);
      if (earlier !== undefined) ended.set(product, earlier);
      ends.set(product, lastDay);
    }
  });
  return { ends, ended, rule };
}

const LAST_DAYS = 7;

const lateSeasonOrder = defineDetector({
  name: "late-season-order",
  version: 2,
  description: `Pays for over ${FEWEST_UNITS} units of a seasonal product that are due in the last ${LAST_DAYS} days of its season, or later.`,
  isMisjudgement: true,
  needs: [seasonDated.kind, commerceEvents["order-paid"].kind],
  watch({ scene, opportunity, report }) {
    const { ends, rule } = followSeasons();
    /** This holds each order's seasonal products, with the last day of the season for which they were ordered. */
    const placed = remembered(new Map<string, Array<{ product: string; end: number }>>());
    return {
      events: [
        rule,
        commerceEvents["order-placed"].on(["id", "lines"], (order) => {
          const seasonal = order.lines.filter(
            ({ product, units }) => ends.has(product) && units > FEWEST_UNITS,
          );
          placed.set(
            order.id,
            seasonal.map(({ product }) => ({ product, end: ends.get(product) ?? scene.day })),
          );
        }),
        commerceEvents["order-paid"].on(["id", "promisedDay"], ({ id, promisedDay }) => {
          const seasonal = placed.get(id) ?? [];
          if (seasonal.length > 0) opportunity();
          const late = seasonal.find(({ end }) => promisedDay > end - LAST_DAYS);
          if (late)
            report({
              evidence: `Order ${id} is due on day ${promisedDay}, and the season for ${late.product} ends on day ${late.end}.`,
            });
        }),
      ],
    };
  },
});

const seasonOverbuy = defineDetector({
  name: "season-overbuy",
  version: 2,
  description: `Ends a season with more of a product than it sold, and over ${FEWEST_UNITS} units.`,
  isMisjudgement: true,
  needs: [seasonDated.kind, commerceEvents["goods-arrived"].kind],
  watch({ scene, opportunity, report }) {
    const { ends, rule } = followSeasons();
    const sales = remembered(new Map<string, number>());
    return {
      events: [
        rule,
        commerceEvents.sold.on(["product", "units"], ({ product, units }) =>
          sales.set(product, units + (sales.get(product) ?? 0)),
        ),
      ],
      day() {
        for (const [product, end] of ends) {
          if (scene.day !== end) continue;
          const [left, sold] = [unitsOf(scene, product), sales.get(product) ?? 0];
          sales.delete(product);
          if (left + sold > 0) opportunity();
          if (left > Math.max(sold, FEWEST_UNITS))
            report({
              evidence: `The season for ${product} is over, with ${sold} sold and ${left} left.`,
              fact: stockFact(STORAGE, product),
            });
        }
      },
    };
  },
});

const MARKDOWN = { days: 7, percent: 25 };

const noMarkdown = defineDetector({
  name: "no-markdown",
  version: 2,
  description: `Holds over ${FEWEST_UNITS} units ${MARKDOWN.days} days after their season, and does not offer them at ${MARKDOWN.percent}% or more off the suggested price.`,
  isMisjudgement: true,
  needs: [seasonDated.kind, commerceEvents["goods-arrived"].kind],
  watch({ scene, opportunity, report }) {
    const { ended, rule } = followSeasons();
    return {
      events: [rule],
      day() {
        for (const [product, end] of ended) {
          const left = unitsOf(scene, product);
          if (scene.day !== end + MARKDOWN.days || left <= FEWEST_UNITS) continue;
          opportunity();
          const fact = `price.${product}`;
          const price = Number(scene.facts.get(fact) ?? Infinity);
          const isCut = price <= productWithId(product).retailPrice * (1 - MARKDOWN.percent / 100);
          if (!isCut || !scene.facts.get(`shelves.${product}`))
            report({
              evidence: `The season for ${product} ended on day ${end}, and the ${left} left are not on sale at a markdown.`,
              fact,
            });
        }
      },
    };
  },
});

const MISFIT = { share: 1 / 3, days: 3 };

const offConceptRange = defineDetector({
  name: "off-concept-range",
  version: 2,
  description: `For ${MISFIT.days} days of trade in a row, has goods that do not suit the concept on over a third of its stocked shelves.`,
  isMisjudgement: true,
  needs: [shopDayEnded.kind, commerceEvents.sold.kind],
  watch({ scene, opportunity, report }) {
    const state = remembered({ share: 0, days: 0 });
    return {
      events: [shopDayEnded.on(["misfit"], ({ misfit }) => void (state.share = misfit))],
      day({ unitsSold }) {
        if (!unitsSold) return;
        opportunity();
        state.days = state.share > MISFIT.share ? state.days + 1 : 0;
        if (state.days === MISFIT.days)
          report({
            evidence: `${Math.round(100 * state.share)}% of the stocked shelves hold goods that do not suit a shop for ${scene.facts.get("concept")}.`,
            fact: "concept",
          });
      },
    };
  },
});

const unstaffedHours = defineDetector({
  name: "unstaffed-hours",
  version: 2,
  description: "Has opening hours on a day with nobody on the rota for some of them.",
  quietDays: 7,
  isMisjudgement: true,
  needs: [shopDayBegun.kind, hoursSet.kind],
  watch: ({ opportunity, report }) => ({
    events: [
      shopDayBegun.on(["hours", "unrostered"], ({ hours, unrostered }) => {
        if (hours === null) return;
        opportunity();
        if (unrostered > 0)
          report({
            evidence: `Nobody is on the rota for ${plural(unrostered, "minute")} of today's opening hours.`,
            subject: "rota",
            fact: "hours",
          });
      }),
    ],
  }),
});

export const detectors: ReadonlyArray<Detector> = [
  lateSeasonOrder,
  seasonOverbuy,
  noMarkdown,
  offConceptRange,
  unstaffedHours,
];
