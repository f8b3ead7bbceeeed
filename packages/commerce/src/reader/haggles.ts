/** Whether a mail haggles, and in which sentences. */
import { ASKS } from "./cues/grammar.ts";
import { CEILING, CONDITION, DISCOUNT, GRUMBLE } from "./cues/prices.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { offers } from "./prices.ts";
import { pricesIn } from "./sentences.ts";
import { type Statement, takes } from "./statements.ts";

/** A price in such a sentence is one that the writer could get elsewhere, or thinks fair. */
export const BENCHMARK = phrases`
  competitor|competing|rival
  (?:another|other|second|current|previous|old) (?:supplier|vendor|distributor|wholesaler)s?
  elsewhere|typical(?:ly)?|usually|market|going rate|fair|used to
  (?:offer(?:s|ed|ing)?|quot(?:ed|ing)|sells?) me
  (?:offer|quote) from|i (?:can )?(?:get|buy|pay)|target|need|budget
`;
export const SHELF_PRICE = phrases`i (?:\w+ )?(?:sell|charge|retail|vend)|retails?`;
const SELLERS_PRICE = phrases`
  you (?:are |have )?(?:\w+ )?(?:asking|charge|charging|quoted|listed|want|got|said)|your
`;
const DISCOUNT_GIVEN = phrases`
  thanks?|appreciate|you (?:offered|gave|mentioned)|(?:with|including|after|the) … discount
`;
const INVITES_ANSWER = phrases`\?|let me know|your thoughts|hear (?:back|from)|would|might|need|if you|fair`;
const WALKS_AWAY = phrases`
  i (?:will|am going to|have to|must) (?:have to )?(?:pass|decline)|no thanks|not interested|a miss
  (?:gone|went|decided to go|placed (?:the|my) order) (?:with|elsewhere)
`;
const NOT_A_PROPOSAL = phrases`still|total|invoice|confirm|right \?|correct|budget|minimum|balance|account`;
const FLOATS_PRICE = /PRICE.*\?$|^PRICE .*\b(?:would|works?)\b/;
const ABOUT_PRICES = /PRICE|\b(?:pric|margin|quote|cost|rates?\b)/;

/**
 * The sentences that ask for a lower price. Hints count only in a mail that has no other business, since a
 * buyer may grumble and still order, and every first enquiry asks about discounts.
 */
export function findHaggling(
  body: ReadonlyArray<Statement>,
  { enquires, buys }: { readonly enquires: boolean; readonly buys: boolean },
): Statement[] {
  const asks = (each: Statement): boolean => takes(each, "haggle") || (!enquires && asksDiscount(each));
  // After a complaint, a condition on price is a counter-offer rather than a mere limit.
  if (buys && !body.some(asks)) return anyHas(body, GRUMBLE) ? body.filter(setsCondition) : [];
  const proposals = body.filter((each) => asks(each) || floatsPrice(each));
  return proposals.length > 0 || enquires ? proposals : findHints(body);
}

/** Whoever names a unit price or grumbles at one, and neither buys nor walks away, is bargaining. */
function findHints(body: ReadonlyArray<Statement>): Statement[] {
  if (anyHas(body, WALKS_AWAY) || !anyHas(body, ABOUT_PRICES)) return [];
  const naming = body.filter(
    (each) => namesPrice(each) && !has(each.skeleton, SHELF_PRICE) && !isSellersPrice(each),
  );
  if (naming.length > 0 && anyHas(body, INVITES_ANSWER)) return naming;
  return body.filter(({ skeleton }) => has(skeleton, GRUMBLE));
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
  return offers(pricesIn(statement)).length > 0 && !has(statement.skeleton, NOT_A_PROPOSAL);
}

/** "$2.10 is too high" and "you quoted $2.10" name the price that the writer does not want. */
export function isSellersPrice(statement: Statement): boolean {
  const { skeleton } = statement;
  if (takes(statement, "haggle") || has(skeleton, BENCHMARK)) return false;
  const roles = new Set(pricesIn(statement).map(({ role }) => role));
  const compares = roles.has("offer") && roles.has("current");
  return !compares && (has(skeleton, GRUMBLE) || has(skeleton, SELLERS_PRICE));
}
