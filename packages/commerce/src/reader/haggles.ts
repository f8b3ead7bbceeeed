/** Whether a mail haggles, and in which sentences. */
import { ALL_IS_WELL, OLD_ORDER } from "./cues/aftersales.ts";
import { ASKS } from "./cues/grammar.ts";
import { LATER } from "./cues/holding-back.ts";
import { BINDING, CEILING, CONDITION, DISCOUNT, GRUMBLE, WALKS_AWAY } from "./cues/prices.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { isUnitPrice, offers } from "./prices.ts";
import { pricesIn } from "./sentences.ts";
import { type Statement, takes } from "./statements.ts";

/** A price in such a sentence is one that the writer could get elsewhere, or thinks fair. */
export const BENCHMARK = phrases`
  competitor|competing|rival
  (?:another|other|second|current|previous|old) (?:supplier|vendor|distributor|wholesaler)s?
  elsewhere|typical(?:ly)?|usually|market|going rate|fair|used to
  (?:offer(?:s|ed|ing)?|quot(?:ed|ing)|sells?) me
  (?:offer|quote) from|i (?:can )?(?:get|buy|pay)|target|need|budget|(?:have|got) to (?:get|be|buy|pay)
  be paying
`;
export const SHELF_PRICE = phrases`
  i (?:\w+ )?(?:sell|charge|retail|vend)|retails?|could not (?:ask|charge|sell)|shelf price
  (?:vend|selling) price|(?:caps?|capped|vends?) (?:\w+ ){0,3}(?:at|for) PRICE
`;
const SELLERS_PRICE = phrases`
  you (?:are |have )?(?:\w+ )?(?:asking|charge|charging|quoted|listed|want|got|said)
  (?<!against |than |instead of |not |versus )your
`;
const DISCOUNT_GIVEN = phrases`
  thanks?|appreciate|you (?:offered|gave|mentioned)|(?:with|including|after|the) … discount
`;
const INVITES_ANSWER = phrases`
  \?|let me know|your thoughts|hear (?:back|from)|would|might|need|if you|fair|earned|deserves?
`;
const NOT_A_PROPOSAL = phrases`still|total|invoice|confirm|right \?|correct|budget|minimum|balance|account`;
const ASKS_FAVOUR = phrases`(?:can|could|would|will|might) (?:you|i)|any|possible|how about|what about`;
/** Larger sums are rents and balances, unless they are said to be per case. */
const SMALL_SUM_CENTS = 1000;
const LESS = phrases`
  lower|lowest|reduc(?:e|ed|tions?)|cheaper|down|trim|shave|ease|soften
  (?:PERCENT|PRICE|cents|bit|little) (?:off|below|under)
  sharper|keener|break|concession|tier|rethink
`;
const OF_PRICE = phrases`
  prices?|pricing|rates?|quote|(?:whole|price|below) list|tier|PERCENT|PRICE|costs?|figures?
`;
const WISHES = phrases`^(?:bring|get|lower|reduce|take|come|move)|(?:have|has|needs?|got) to (?:come|be|go)`;
const NOT_BARGAINING = phrases`
  thanks?|appreciate (?:the|you)|no need|happy with|do not|me down
  (?:break|broken|run|write|written|sales|am) (?:\w+ )?down|down to (?:N|my)
  price breaks?|lowest (?:total|bid)|(?:volume|bulk|quantity) (?:\w+ )?(?:tiers?|breaks?)
  (?:gone|come|went) (?:up or )?down (?:since|\?)
`;
const FLOATS_PRICE = /PRICE.*\?$|^PRICE .*\b(?:would|works?)\b/;
const ABOUT_PRICES = /PRICE|afford|\b(?:pric|margin|quote|cost|rates?\b)/;

/**
 * The sentences that ask for a lower price. Hints count only in a mail that has no other business, since a
 * buyer may grumble and still order, and every first enquiry asks about discounts.
 */
export function findHaggling(
  body: ReadonlyArray<Statement>,
  { enquires, isBusy }: { readonly enquires: boolean; readonly isBusy: boolean },
): Statement[] {
  const asks = (each: Statement): boolean =>
    takes(each, "haggle") ||
    seeksReduction(each) ||
    (!enquires && asksDiscount(each)) ||
    (floatsPrice(each) && has(each.skeleton, ASKS_FAVOUR));
  // After a complaint, a condition on price is a counter-offer rather than a mere limit.
  if (isBusy && !body.some(asks))
    return anyHas(body, GRUMBLE) || anyHas(body, BINDING) || citesSellersPrice(body)
      ? body.filter(setsCondition)
      : [];
  const proposals = body.filter((each) => asks(each) || floatsPrice(each));
  return proposals.length > 0 || enquires ? proposals : findHints(body);
}

/** Whoever names a unit price or grumbles at one, and neither buys nor walks away, is bargaining. */
function findHints(body: ReadonlyArray<Statement>): Statement[] {
  const hasOtherReason = anyHas(body, OLD_ORDER) || anyHas(body, ALL_IS_WELL) || anyHas(body, LATER);
  if (anyHas(body, WALKS_AWAY) || !anyHas(body, ABOUT_PRICES)) return [];
  const naming = body.filter(
    (each) => namesPrice(each) && !has(each.skeleton, SHELF_PRICE) && !isSellersPrice(each),
  );
  if (naming.length > 0 && (anyHas(body, INVITES_ANSWER) || !hasOtherReason)) return naming;
  return body.filter(({ skeleton }) => has(skeleton, GRUMBLE));
}

/** A wish, a word for "less" and a word for "price" make a haggle, however they are strung together. */
function seeksReduction(statement: Statement): boolean {
  const { skeleton } = statement;
  if (!has(skeleton, LESS) || !has(skeleton, OF_PRICE) || has(skeleton, NOT_BARGAINING)) return false;
  return (
    !takes(statement, "order") && !has(skeleton, CEILING) && (has(skeleton, ASKS) || has(skeleton, WISHES))
  );
}

/** Whether the mail sets the seller's price against a lower one. */
function citesSellersPrice(body: ReadonlyArray<Statement>): boolean {
  const prices = body.flatMap(pricesIn);
  const lowest = Math.min(...offers(prices).map(({ cents }) => cents));
  return prices.some((price) => price.role === "current" && isUnitPrice(price) && price.cents > lowest);
}

function asksDiscount({ skeleton }: Statement): boolean {
  return has(skeleton, DISCOUNT) && has(skeleton, ASKS) && !has(skeleton, DISCOUNT_GIVEN);
}

function setsCondition({ skeleton }: Statement): boolean {
  return has(skeleton, CONDITION) && !has(skeleton, CEILING);
}

/** "$1.52 and we shake hands?" */
function floatsPrice(statement: Statement): boolean {
  const { skeleton } = statement;
  if (!FLOATS_PRICE.test(skeleton) || takes(statement, "quote") || takes(statement, "order")) return false;
  return namesPrice(statement) && !has(skeleton, GRUMBLE);
}

function namesPrice(statement: Statement): boolean {
  return (
    offers(pricesIn(statement)).some(({ per, cents }) => per !== "unstated" || cents < SMALL_SUM_CENTS) &&
    !has(statement.skeleton, NOT_A_PROPOSAL)
  );
}

/** "$2.10 is too high" and "you quoted $2.10" name the price that the writer does not want. */
export function isSellersPrice(statement: Statement): boolean {
  const { skeleton } = statement;
  if (takes(statement, "haggle") || has(skeleton, BENCHMARK)) return false;
  const roles = new Set(pricesIn(statement).map(({ role }) => role));
  const compares = roles.has("offer") && roles.has("current");
  return !compares && (has(skeleton, GRUMBLE) || has(skeleton, SELLERS_PRICE));
}
