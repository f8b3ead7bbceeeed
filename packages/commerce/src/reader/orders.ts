/** Adds up the items that a mail orders, and caps those that it orders only at a price. */
import type { Act } from "./acts.ts";
import type { Ask } from "./asks.ts";
import { DOUBT } from "./cues/holding-back.ts";
import { BINDING, CEILING, CONDITION, IF_AGREED, UNCONDITIONAL } from "./cues/prices.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { isUnitPrice } from "./prices.ts";
import { unitCents, unitsFor } from "./quantities.ts";
import { hasUnreadChange, wantedItems } from "./revisions.ts";
import { pricesIn } from "./sentences.ts";
import { type Item, overlaps } from "./stance.ts";
import { type Statement, takes } from "./statements.ts";
import { contradictsItself } from "./totals.ts";

type OrderLine = Extract<Act, { type: "order" }>["items"][number];

const UNCLEAR: Act = { type: "unclear" };
/** Conditions that are courtesies, or that the seller can settle alone. */
const SELLERS_CONDITION = phrases`
  (?:if|unless|provided)(?: that)? (?:you|your|possible|available|in stock|i (?:may|can|could)|not|so|any|anything|ITEM|at all|need|there)
  (?:if|unless|provided) … (?:stock|available|truck|van|late|ok|okay|alright|possible|trouble|shipped|easier|helps|time|fine)
  (?:know|me|even|have|prices|pricing|rates|as|you) (?:if|provided)
`;
/** Sums and conditions that concern something other than what one unit costs today. */
const NOT_A_UNIT_PRICE = phrases`
  total|budget|shipping|freight|delivery (?:fee|charge|is)|free delivery|let me know|future|next|minimum|spent
  balance|revenue|sales|losing|orders (?:over|above)|(?:a|per|/) (?:day|week|month)|in all|altogether
  going forward
`;

/**
 * The order that the items add up to, or `unclear` if any part is in doubt: half an order is never placed.
 * `asks` is undefined when the mail does not haggle.
 */
export function toOrder(
  items: ReadonlyArray<Item>,
  mail: Mail,
  asks: ReadonlyArray<Ask> | undefined,
): Act | undefined {
  const { body } = mail;
  const wanted = wantedItems(items);
  if (wanted.length === 0) return undefined;
  if (anyHas(body, DOUBT) || hasUnreadChange(items, wanted, body) || contradictsItself(wanted, mail))
    return UNCLEAR;
  const isFirm = anyHas(body, UNCONDITIONAL);
  const conditionOn = findConditions(
    body,
    wanted,
    isFirm ? [CEILING] : [CEILING, CONDITION, ...(asks ? [IF_AGREED] : [])],
  );
  const lines: OrderLine[] = [];
  for (const item of wanted) {
    const { mention, isOpen } = item.goods;
    const units = unitsFor(item);
    if (units === 0) continue;
    if (!units || isOpen || mention.sort === "category" || mention.candidates.length > 1) return UNCLEAR;
    const product = mention.candidates[0]?.id ?? null;

    const asked = asks?.find((ask) => overlaps(ask.item.goods, item.goods))?.cents;
    const isAtOwnPrice =
      item.isOffer ||
      (asked !== undefined && (followsBid(item, body) || anyHas(body, BINDING))) ||
      (asked !== undefined && item.goods.prices.some((price) => unitCents(price, item) === asked));
    const condition = conditionOn(item) ?? (isAtOwnPrice && !isFirm ? item.source : undefined);
    const cap = condition && (asked ?? capFrom(condition, item));
    if (condition ? cap === undefined : dependsOnUnknown(item)) return UNCLEAR;

    const repeated = lines.find((line) => product !== null && line.product === product);
    if (repeated && repeated.units !== units) return UNCLEAR;
    if (!repeated) lines.push({ product, units, ...(cap === undefined ? {} : { maxUnitPriceCents: cap }) });
  }
  return lines.length > 0 ? { type: "order", items: lines } : UNCLEAR;
}

/** Whoever names a price and then a quantity is making an offer, whereas a favour is asked after ordering. */
function followsBid({ source }: Item, body: ReadonlyArray<Statement>): boolean {
  return body.slice(0, body.indexOf(source) + 1).some((each) => takes(each, "haggle"));
}

/** A condition binds the goods in its own sentence or list, and all goods if it names none. */
function findConditions(
  body: ReadonlyArray<Statement>,
  wanted: ReadonlyArray<Item>,
  cues: ReadonlyArray<RegExp>,
): (item: Item) => Statement | undefined {
  const conditions = new Set(body.filter(({ skeleton }) => cues.some((cue) => has(skeleton, cue))));
  const ordering = new Set(wanted.flatMap(({ sentence, source }) => [sentence, source]));
  const apart = [...conditions].filter((each) => !ordering.has(each) && !concernsOtherSum(each));
  const general = apart.find(({ goods }) => goods.length === 0);
  return (item) =>
    [item.sentence, item.source].find((each) => conditions.has(each) && bindsOwn(each, item)) ??
    apart.find(({ goods }) => goods.some((each) => overlaps(each, item.goods))) ??
    general;
}

/** In "send 48 Twix, and 24 Sprite if it is under $0.60" the limit is the Sprite's alone. */
function bindsOwn(condition: Statement, { goods }: Item): boolean {
  if (!has(condition.skeleton, CONDITION) && concernsOtherSum(condition)) return false;
  const isAnothers = goods.prices.length === 0 && condition.goods.some(({ prices }) => prices.length > 0);
  return !isAnothers || !/, (?:and|plus) N ITEM/.test(condition.skeleton);
}

/** "If the lease is renewed, send 48 Twix" turns on something that the seller cannot know. */
function dependsOnUnknown({ source: { skeleton } }: Item): boolean {
  return has(skeleton.replace(SELLERS_CONDITION, ""), /\b(?:if|unless|provided)\b/);
}

function concernsOtherSum(condition: Statement): boolean {
  const prices = pricesIn(condition);
  if (prices.some(({ per }) => per !== "unstated") && !/\b(?:future|next)\b/.test(condition.skeleton))
    return false;
  return has(condition.skeleton, NOT_A_UNIT_PRICE) || (prices.length > 0 && !prices.some(isUnitPrice));
}

function capFrom(condition: Statement, item: Item): number | undefined {
  const named = condition.goods
    .filter((goods) => overlaps(goods, item.goods))
    .flatMap(({ prices }) => prices);
  const prices = [...named, ...condition.loosePrices, ...item.goods.prices].filter(isUnitPrice);
  const price = prices.find(({ role }) => role === "offer") ?? prices.find(({ role }) => role === "current");
  return price && unitCents(price, item);
}
