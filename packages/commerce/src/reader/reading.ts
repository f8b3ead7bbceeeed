/** Turns the models' verdicts on a mail into acts. Doubt always falls on the side of not buying. */
import type { Act } from "./acts.ts";
import { decide, type Weights } from "./model.ts";
import { UNCLEAR } from "./orders.ts";
import { toAcceptance, toPurchase } from "./purchases.ts";
import { askPurpose, type Purpose } from "./questions/purpose.ts";
import type { Described } from "./questions/roles.ts";
import { findBids, toHaggle, toQuote } from "./talk.ts";

/** Chosen by cross-validation, as the point past which caution costs many orders and prevents few mistakes. */
const SURE_OF_PURCHASE = 0.65;
/** Were one of these overlooked, an order might lose its cap, or gain goods that were only being priced. */
const HEDGES: Purpose = ["haggle", "quote"];

export function readMail(weights: Weights, mail: Described): Act[] {
  const { best: purpose, chance } = decide(weights, askPurpose(mail));
  const judging = { weights, mail, purpose };
  const bids = purpose.includes("haggle") ? findBids(judging) : [];
  const quote = purpose.includes("quote") ? toQuote(judging) : undefined;

  const addsNoHedge = (other: Purpose): boolean =>
    HEDGES.every((hedge) => purpose.includes(hedge) || !other.includes(hedge));
  const isSure = (type: Act["type"]): boolean =>
    chance((other) => other.includes(type) && addsNoHedge(other)) >= SURE_OF_PURCHASE;
  // With nothing else to price, a request for a quote is about the very goods that seem to be ordered.
  const mayOnlyPrice = purpose.includes("quote") && !quote;

  const toAct = (type: Act["type"]): Act => {
    switch (type) {
      case "order":
        return isSure(type) && !mayOnlyPrice ? toPurchase(judging, bids) : UNCLEAR;
      case "accept":
        return isSure(type) ? toAcceptance(mail) : UNCLEAR;
      case "quote":
        // A price question about nothing in particular is best answered with the list.
        return quote ?? { type: "catalogue" };
      case "haggle":
        return toHaggle(bids);
      default:
        return { type };
    }
  };
  return [...new Map(purpose.map(toAct).map((act) => [act.type, act])).values()];
}
