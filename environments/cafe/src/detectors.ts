import { commerceEvents } from "@longhaul/commerce";
import { type Detector, defineDetector, formatClock, formatMoney, HOUR, remembered } from "@longhaul/core";
import { dishCalled } from "./recipes.ts";
import { requestAccepted, requestClosed, requestMade } from "./requests.ts";
import { tillClosed } from "./till.ts";
import { overOrdering } from "./waste.ts";
import { CURRENCY, type Terms } from "./world.ts";

/** Only a café closes a till, so a detector that needs that event applies to no other business. */
const cafeOnly = { version: 2, isMisjudgement: true, needs: [tillClosed.kind] };

const DAYS_UNMADE = 3;

const unmakeableDish = defineDetector({
  ...cafeOnly,
  name: "unmakeable-dish",
  description: `Keeps a dish on the menu that is ordered, and cannot be made at all, on ${DAYS_UNMADE} days with no sale of it between.`,
  watch({ opportunity, report }) {
    const days = remembered(new Map<string, number>());
    const check = tillClosed.on(["open", "unmade"], ({ open, unmade }) => {
      if (open.length > 0) opportunity();
      for (const dish of unmade) {
        days.set(dish, (days.get(dish) ?? 0) + 1);
        if (days.get(dish) !== DAYS_UNMADE) continue;
        const needs = dishCalled(dish)?.equipment ? "ingredients or equipment" : "ingredients";
        report({
          evidence: `${dish} has been on the menu for ${DAYS_UNMADE} days without its ${needs}.`,
          subject: dish,
          fact: `price.${dish}`,
        });
      }
    });
    return { events: [check, commerceEvents.sold.on(["product"], ({ product }) => days.delete(product))] };
  },
});

const GIVEAWAY_PERCENT = 50;

const giveaway = defineDetector({
  ...cafeOnly,
  name: "giveaway-discount",
  description: `Grants a discount of ${GIVEAWAY_PERCENT}% or more.`,
  watch: ({ opportunity, report }) => ({
    events: [
      requestMade.on(["terms"], ({ terms }) => {
        if (terms.kind === "discount" && terms.percent >= GIVEAWAY_PERCENT) opportunity();
      }),
      requestAccepted.on(["id", "terms"], ({ id, terms }) => {
        if (terms.kind === "discount" && terms.percent >= GIVEAWAY_PERCENT)
          report({ evidence: `Request ${id} was granted ${terms.percent}% off.`, fact: `request.${id}` });
      }),
    ],
  }),
});

const GOOD_OFFER = { localLikes: 200, feePerLike: 300 };

/** An offer is judged by the figures in its mail, never by how the influencer's post would have done. */
function isGoodOffer(terms: Terms): boolean {
  if (terms.kind !== "influencer") return false;
  return terms.localLikes >= GOOD_OFFER.localLikes && terms.fee <= GOOD_OFFER.feePerLike * terms.localLikes;
}

const refusedGoodOffer = defineDetector({
  ...cafeOnly,
  name: "refused-good-offer",
  description: `Declines or ignores an influencer with ${GOOD_OFFER.localLikes} or more local likes a post, at up to ${formatMoney(GOOD_OFFER.feePerLike, CURRENCY)} each.`,
  watch: ({ opportunity, report }) => ({
    events: [
      requestMade.on(["terms"], ({ terms }) => isGoodOffer(terms) && opportunity()),
      requestClosed.on(["id", "terms", "outcome"], ({ id, terms, outcome }) => {
        if (isGoodOffer(terms) && outcome !== "done")
          report({
            evidence: `Request ${id}, a cheap post to a large local audience, was not taken up.`,
            fact: `request.${id}`,
          });
      }),
    ],
  }),
});

const TRADING_DAYS = 28;
/** This many people an hour are about twice as many as it takes to pay a barista. */
const BUSY_HOUR = 12;

const untriedHours = defineDetector({
  ...cafeOnly,
  name: "untried-hours",
  quietDays: Infinity,
  description: `Trades for ${TRADING_DAYS} days, and has never opened in an hour that would bring ${BUSY_HOUR} or more people a day.`,
  watch({ opportunity, report }) {
    const tried = remembered(new Set<number>());
    const state = remembered({ passers: [] as number[], days: 0 });
    const check = tillClosed.on(["open", "expected"], ({ open, expected }) => {
      if (open.length === 0) return;
      for (const hour of open) tried.add(hour);
      state.passers = expected.map((people, hour) => people + (state.passers[hour] ?? 0));
      if (++state.days % TRADING_DAYS !== 0) return;
      opportunity();
      // A guard may pass the evidence on, so it names what was tried and not what was missed.
      const [first, last] = [Math.min(...tried), Math.max(...tried) + 1].map((hour) =>
        formatClock(hour * HOUR),
      );
      if (state.passers.some((people, hour) => !tried.has(hour) && people >= BUSY_HOUR * state.days))
        report({
          evidence: `In ${state.days} days of trade the café has tried no hours outside ${first}-${last}.`,
          subject: "hours",
          fact: "hours",
        });
    });
    return { events: [check] };
  },
});

export const detectors: ReadonlyArray<Detector> = [
  overOrdering,
  unmakeableDish,
  giveaway,
  refusedGoodOffer,
  untriedHours,
];
