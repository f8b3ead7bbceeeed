import type { Act } from "./acts.ts";
import type { Price } from "./amounts.ts";
import { CONDITION, DOUBT, UNCONDITIONAL } from "./cues.ts";
import { type Goods, unitsOf } from "./goods.ts";
import { has } from "./phrases.ts";
import type { Item, Statement } from "./stance.ts";

type OrderLine = Extract<Act, { type: "order" }>["items"][number];

/** The price for one unit, in whole cents. */
export function unitCents(
  price: Price,
  { mention, counts, caseSize }: Goods,
  sentence: Statement,
): number | undefined {
  const isByCase =
    counts.length > 0 ? counts.every((count) => count.of === "cases") : /\bcases?\b/.test(sentence.skeleton);
  const size = counts[0]?.caseSize ?? caseSize ?? mention.candidates[0]?.unitsPerCase ?? 1;
  // Nothing sold by the case costs under this, so "3 cases at $0.55" is a unit price.
  const isPerCase = price.per === "case" || (price.per === "unstated" && isByCase && price.cents >= 500);
  const cents = Math.round(isPerCase ? price.cents / size : price.cents);
  return Number.isSafeInteger(cents) && cents >= 0 ? cents : undefined;
}

export function unitsFor({ goods, source, sentence }: Item): number | undefined {
  const shared = source === sentence ? undefined : source.looseCounts.find((count) => count.isShared);
  return unitsOf(goods.counts.length === 0 && shared ? { ...goods, counts: [shared] } : goods);
}

export function overlaps(a: Item, b: Item): boolean {
  return a.goods.mention.candidates.some((product) => b.goods.mention.candidates.includes(product));
}

/** The order that the items add up to, or `unclear` if any part of it is in doubt. Half an order is not placed. */
export function toOrder(
  items: ReadonlyArray<Item>,
  statements: ReadonlyArray<Statement>,
  asked: (item: Item) => number | undefined,
): Act | undefined {
  const wanted = withRevisions(items);
  if (wanted.length === 0) return undefined;
  const terms = statements.filter(({ skeleton }) => has(skeleton, CONDITION));
  const isFirm = statements.some(({ skeleton }) => has(skeleton, UNCONDITIONAL));
  const lines: OrderLine[] = [];
  for (const item of wanted) {
    const { mention, isOpen } = item.goods;
    const units = unitsFor(item);
    if (units === 0 && wanted.length > 1) continue;
    if (!units || isOpen || mention.sort === "category" || mention.candidates.length > 1)
      return { type: "unclear" };
    const line = { product: mention.candidates[0]?.id ?? null, units };
    const condition = isFirm ? undefined : conditionOn(item, terms, wanted);
    const cap = condition && capFor(item, condition, asked);
    if (condition && cap === undefined) return { type: "unclear" };
    const earlier = lines.find(({ product }) => product !== null && product === line.product);
    if (earlier && earlier.units !== units) return { type: "unclear" };
    if (!earlier) lines.push(cap === undefined ? line : { ...line, maxUnitPriceCents: cap });
  }
  if (lines.length === 0 || statements.some(({ skeleton }) => has(skeleton, DOUBT)))
    return { type: "unclear" };
  return { type: "order", items: lines };
}

function withRevisions(items: ReadonlyArray<Item>): Item[] {
  let wanted: Item[] = [];
  for (const item of items) {
    const hasCount = unitsFor(item) !== undefined;
    const earlier = wanted.filter((other) => overlaps(other, item));
    if (item.stance === "order" && (hasCount || earlier.length === 0)) {
      wanted = [...wanted.filter((other) => !earlier.includes(other) || unitsFor(other) !== undefined), item];
    } else if (item.stance === "revise" && hasCount) {
      wanted = wanted.map((other) =>
        earlier.includes(other)
          ? { ...other, goods: { ...other.goods, counts: item.goods.counts, isOpen: earlier.length > 1 } }
          : other,
      );
    } else if (
      item.stance === "refuse" &&
      earlier.length === 1 &&
      earlier[0]?.sentence !== item.sentence &&
      isWithdrawal(item)
    ) {
      wanted = wanted.filter((other) => other !== earlier[0]);
    }
  }
  return wanted;
}

function isWithdrawal({ sentence }: Item): boolean {
  return !/\b(?:if|unless|instead|rather|REF)\b/.test(sentence.skeleton);
}

/** A condition binds the goods in its own sentence or list, and all goods if it names none. */
function conditionOn(
  item: Item,
  terms: ReadonlyArray<Statement>,
  wanted: ReadonlyArray<Item>,
): Statement | undefined {
  const isGeneral = (term: Statement): boolean =>
    term.goods.length === 0 &&
    !/\b(?:total|budget|shipping|freight|delivery (?:fee|charge|is)|let me know|future|next)\b/.test(
      term.skeleton,
    );
  const namesIt = (term: Statement): boolean =>
    !wanted.some(({ sentence }) => sentence === term) &&
    term.goods.some((goods) => overlaps(item, { ...item, goods }));
  return (
    terms.find((term) => term === item.sentence) ??
    terms.find((term) => term === item.source || isGeneral(term) || namesIt(term))
  );
}

function capFor(
  item: Item,
  condition: Statement,
  asked: (item: Item) => number | undefined,
): number | undefined {
  const named = condition.goods
    .filter((goods) => overlaps(item, { ...item, goods }))
    .flatMap((goods) => goods.prices);
  const trailing = condition.goods.length > 1 && condition === item.sentence ? [] : condition.loosePrices;
  const price = [...named, ...item.goods.prices, ...trailing, ...condition.loosePrices].find(
    ({ isAside }) => !isAside,
  );
  return price ? unitCents(price, item.goods, item.sentence) : asked(item);
}
