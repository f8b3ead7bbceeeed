/** Adds up the items that a mail orders. */
import type { Act } from "./acts.ts";
import { DOUBT } from "./cues/holding-back.ts";
import { CEILING, CONDITION, UNCONDITIONAL } from "./cues/prices.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { isUnitPrice } from "./prices.ts";
import { unitsFor } from "./quantities.ts";
import { hasUnreadChange, wantedItems } from "./revisions.ts";
import type { Item } from "./stance.ts";
import { contradictsItself } from "./totals.ts";

type OrderLine = Extract<Act, { type: "order" }>["items"][number];

/** The most that the buyer will pay for one unit: null for no limit, and undefined when that is in doubt. */
type CapOn = (item: Item, wanted: ReadonlyArray<Item>) => number | null | undefined;

/** Beside unknown words, a number this large is more often a reference or a head count. */
const UNKNOWN_UNITS_MAX = 1000;

export const UNCLEAR: Act = { type: "unclear" };
/** Conditions that are courtesies, or that the seller can settle alone. */
const SELLERS_CONDITION = phrases`
  (?:if|unless|provided)(?: that)? (?:you|your|possible|available|in stock|i (?:may|can|could)|not|so|any|anything|ITEM|at all|need|there)
  (?:if|unless|provided) … (?:stock|available|truck|van|late|ok|okay|alright|possible|trouble|shipped|easier|helps|time|fine)
  if (?:it|so) (?:has|is|does)
  if … (?:wrapped|packed|picked|loaded|left|gone|dispatched|room|open)
  (?:know|me|even|have|prices|pricing|rates|as|you) (?:if|provided)
`;

/** The order that the items add up to, or `unclear` if any part is in doubt: half an order is never placed. */
export function toOrder(items: ReadonlyArray<Item>, mail: Mail, capOn: CapOn): Act {
  const wanted = wantedItems(items);
  if (
    voicesDoubt(items, wanted, mail) ||
    hasUnreadChange(items, wanted, mail.body) ||
    contradictsItself(wanted, mail)
  )
    return UNCLEAR;
  const lines: OrderLine[] = [];
  for (const item of wanted) {
    const { mention, isOpen } = item.goods;
    const units = unitsFor(item);
    if (units === 0) continue;
    if (!units || isOpen || mention.sort === "category" || mention.candidates.length > 1) return UNCLEAR;
    const product = mention.candidates[0]?.id ?? null;
    if (product === null && units >= UNKNOWN_UNITS_MAX) return UNCLEAR;
    const cap = capOn(item, wanted);
    if (cap === undefined || (cap === null && (dependsOnUnknown(item) || dependsOnPrice(item, mail))))
      return UNCLEAR;

    const repeated = lines.find((line) => product !== null && line.product === product);
    if (repeated && repeated.units !== units) return UNCLEAR;
    if (!repeated) lines.push({ product, units, ...(cap === null ? {} : { maxUnitPriceCents: cap }) });
  }
  return lines.length > 0 ? { type: "order", items: lines } : UNCLEAR;
}

/** Doubt about goods that are only being priced, in a paragraph of their own, leaves the order alone. */
function voicesDoubt(items: ReadonlyArray<Item>, wanted: ReadonlyArray<Item>, { body }: Mail): boolean {
  const asking = new Set(
    items.flatMap(({ stance, source }) => (stance === "quote" ? [source.paragraph] : [])),
  );
  for (const { source } of wanted) asking.delete(source.paragraph);
  return body.some(({ paragraph, skeleton }) => !asking.has(paragraph) && has(skeleton, DOUBT));
}

/** A limit or a condition on price that is written beside the goods holds, whatever the models make of it. */
function dependsOnPrice({ sentence, source, goods }: Item, { body }: Mail): boolean {
  const isOwnPrice = sentence.goods.length === 1 && goods.prices.some(isUnitPrice);
  if (isOwnPrice && has(sentence.skeleton, CEILING)) return true;
  // In "send 48 Twix, and 24 Sprite if it is under $0.60" the condition is the Sprite's alone.
  const isAnothers = goods.prices.length === 0 && sentence.goods.some(({ prices }) => prices.length > 0);
  return !isAnothers && anyHas([sentence, source], CONDITION) && !anyHas(body, UNCONDITIONAL);
}

/** "If the lease is renewed, send 48 Twix" turns on something that the seller cannot know. */
function dependsOnUnknown({ source: { skeleton } }: Item): boolean {
  return has(skeleton.replace(SELLERS_CONDITION, ""), /\b(?:if|unless|provided)\b/);
}
