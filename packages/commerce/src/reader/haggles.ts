import type { Act } from "./acts.ts";
import type { Price } from "./amounts.ts";
import { overlaps, unitCents } from "./orders.ts";
import { has, phrases } from "./phrases.ts";
import { type Item, type Statement, takes } from "./stance.ts";

export interface Ask {
  readonly item: Item;
  readonly cents: number | undefined;
}

const ACROSS_THE_RANGE = phrases`across the (?:board|range)|everything|all (?:your )?(?:items|products|prices)|whole (?:range|order|list)|overall|(?:lower|better) offer`;
const RIVAL = phrases`match|beat|competitor|(?:another|other) (?:supplier|vendor|distributor|wholesaler)|elsewhere`;
const NOT_ASKING = phrases`thanks?|appreciate the|appreciate your|you (?:offered|gave|mentioned)|(?:with|including|at|after) the … discount|not (?:asking|looking) for|no discount`;

export function isHaggling(statement: Statement): boolean {
  const first = statement.cues.find(({ stance }) => stance === "haggle");
  if (!first) return false;
  return !has(
    statement.skeleton
      .slice(0, first.end)
      .split(/ but | however /)
      .at(-1) ?? "",
    NOT_ASKING,
  );
}

/** The goods whose price is in dispute, with the price wanted where one is named. */
export function findAsks(items: ReadonlyArray<Item>, statements: ReadonlyArray<Statement>): Ask[] {
  const haggling = statements.filter(isHaggling);
  if (haggling.length === 0) return [];
  const known = items.filter(({ goods }) => goods.mention.sort !== "category");
  const direct = known.filter(
    (item) =>
      haggling.includes(item.sentence) ||
      (item.sentence.isRow && (haggling.includes(item.source) || takes(item.sentence, "haggle"))),
  );
  const loose = haggling.flatMap((sentence) => sentence.loosePrices.filter(({ isAside }) => !isAside));
  const isGeneral = haggling.some(({ skeleton }) => has(skeleton, ACROSS_THE_RANGE));
  const priced = known.filter(({ goods }) => goods.prices.length > 0);
  const pointsBack =
    loose.length > 0 ||
    haggling.some(({ skeleton }) => /\b(?:those|these|that|them|it|their|match|beat|meet)\b/.test(skeleton));
  const implied = isGeneral || !pointsBack ? [] : priced.length > 0 ? priced : known;
  const mentioned =
    direct.some(({ goods }) => goods.prices.length > 0) || implied.length === 0
      ? direct
      : direct.length > 0
        ? direct
        : implied;
  const topics = distinct(mentioned.length === 0 && loose.length > 0 && !isGeneral ? known : mentioned);
  const citesRival = statements.some(({ skeleton }) => has(skeleton, RIVAL));

  return topics.map((item, index) => {
    const same = known.filter((other) => other === item || overlaps(item, other));
    const centsOf = (prices: ReadonlyArray<Price>, { goods, sentence }: Item): number[] =>
      prices.flatMap((price) => (price.isAside ? [] : (unitCents(price, goods, sentence) ?? [])));
    const isAsking = (other: Item): boolean =>
      other.sentence.isRow || other.stance === "order" || direct.includes(other)
        ? !isComplaint(other.sentence)
        : citesRival;
    const own = same.filter(isAsking).flatMap((other) => centsOf(other.goods.prices, other));
    const paired = loose.length === topics.length ? loose.slice(index, index + 1) : loose.slice(-1);
    const wanted = [...own, ...(own.length === 0 || topics.length === 1 ? centsOf(paired, item) : [])];
    const narrowest = same.reduce(
      (a, b) => (b.goods.mention.candidates.length < a.goods.mention.candidates.length ? b : a),
      item,
    );
    return { item: narrowest, cents: wanted.length > 0 ? Math.min(...wanted) : undefined };
  });
}

/** "$2.10 is too high" names the price that the buyer does not want. */
function isComplaint({ skeleton, cues }: Statement): boolean {
  const haggles = cues.filter(({ stance }) => stance === "haggle");
  return (
    haggles.length > 0 &&
    haggles.every(({ start, end }) =>
      /^(?:too|bit|little|rather|overpriced)\b/.test(skeleton.slice(start, end)),
    )
  );
}

export function distinct(items: ReadonlyArray<Item>): Item[] {
  const seen = new Set<string>();
  return items.filter(({ goods: { mention } }) => {
    const keys = mention.candidates.length > 0 ? mention.candidates.map(({ id }) => id) : [mention.words];
    if (keys.some((key) => seen.has(key))) return false;
    for (const key of keys) seen.add(key);
    return true;
  });
}

export function toHaggle(asks: ReadonlyArray<Ask>): Act {
  return {
    type: "haggle",
    items: asks.flatMap(({ item, cents }) =>
      productsOf(item).map((product) => ({ product, unitPriceCents: cents ?? null })),
    ),
  };
}

/** Talk costs nothing, so a question about "Doritos" is taken to cover every bag that it may mean. */
export function productsOf({ goods: { mention } }: Item): ReadonlyArray<string | null> {
  return mention.candidates.length > 0 ? mention.candidates.map(({ id }) => id) : [null];
}
