/** The goods whose price a mail disputes, and the price that it wants for each. */
import type { Act } from "./acts.ts";
import { BINDING, CEILING, GRUMBLE } from "./cues/prices.ts";
import { BENCHMARK, isSellersPrice, SHELF_PRICE } from "./haggles.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { offers, type Price } from "./prices.ts";
import { unitCents } from "./quantities.ts";
import { pricesIn } from "./sentences.ts";
import { type Item, overlaps } from "./stance.ts";
import type { Statement } from "./statements.ts";
import { distinct, productsOf } from "./topics.ts";

export interface Ask {
  readonly item: Item;
  readonly cents: number | undefined;
}

/** What the haggling sentences say, apart from the goods. */
interface Bid {
  readonly sentences: ReadonlySet<Statement>;
  /** The sentences just before them in the same paragraph. */
  readonly leadUps: ReadonlySet<Statement>;
  /** Prices with no goods beside them: "how about $13?". */
  readonly loosePrices: ReadonlyArray<Price>;
  /** Those prices come from the haggling sentences themselves, not from the background. */
  readonly isProposed: boolean;
  /** Every price in the mail that could be one that the seller is paid. */
  readonly allPrices: ReadonlyArray<Price>;
  readonly isGeneral: boolean;
  readonly isBinding: boolean;
  readonly pointsBack: boolean;
  readonly meansListedPrices: boolean;
  readonly asksToMatch: boolean;
}

const ACROSS_THE_RANGE = phrases`
  across (?:the|your|all)|everything|all (?:of )?(?:your )?(?:items|products|prices)|overall|whole \w+
  (?:lower|better) offer|the total|future orders
`;
const POINTS_BACK = phrases`those|these|that|them|it|their|match|beat|meet|same|there|both|go|either|lines?`;
const MEANS_LISTED_PRICES = phrases`(?:match|meet|accept|do|with|to) (?:these|those|them|my)|lines?`;
const MATCH = phrases`match|beat|meet|close|range|level|their|theirs|near|same|down to`;

export function findAsks(
  items: ReadonlyArray<Item>,
  body: ReadonlyArray<Statement>,
  haggling: ReadonlyArray<Statement>,
): Ask[] {
  if (haggling.length === 0) return [];
  const bid = toBid(body, haggling);
  const named = items.filter(isNegotiable);
  const topics = distinct(findTopics(named, bid));
  return topics.map((topic, index) => {
    const mentions = named.filter((other) => other === topic || overlaps(topic.goods, other.goods));
    // "$13 and $18 respectively" pairs off; for a single product the last word stands.
    const isPaired = bid.loosePrices.length === topics.length;
    const loose = bid.loosePrices.at(isPaired ? index : topics.length === 1 ? -1 : 0);
    const looseCents = loose && unitCents(loose, mentions.find(isPriced) ?? topic);
    // "Doritos", then "the family Doritos": the narrower mention says which is meant.
    const item = mentions.reduce((a, b) => (choices(b) < choices(a) ? b : a), topic);
    return { item, cents: wantedCents(mentions, bid, looseCents, topics.length === 1) };
  });
}

/** Unknown words are taken for goods only where a price is put on them. */
function isNegotiable(item: Item): boolean {
  const { sort } = item.goods.mention;
  return sort !== "category" && (sort !== "stranger" || isPriced(item));
}

function toBid(body: ReadonlyArray<Statement>, haggling: ReadonlyArray<Statement>): Bid {
  const looseIn = (sentences: ReadonlyArray<Statement>): Price[] =>
    sentences.flatMap((each) => (isSellersPrice(each) ? [] : offers(each.loosePrices)));
  const isBackground = ({ skeleton }: Statement): boolean =>
    (has(skeleton, CEILING) && /\bpay\b/.test(skeleton)) ||
    (has(skeleton, BENCHMARK) && !has(skeleton, GRUMBLE));
  const proposed = looseIn(haggling);
  return {
    sentences: new Set(haggling),
    leadUps: new Set(
      body.filter(({ paragraph }, at) =>
        haggling.some((each) => each === body[at + 1] && each.paragraph === paragraph),
      ),
    ),
    loosePrices: proposed.length > 0 ? proposed : looseIn(body.filter(isBackground)),
    isProposed: proposed.length > 0,
    allPrices: body.filter(({ skeleton }) => !has(skeleton, SHELF_PRICE)).flatMap(pricesIn),
    isGeneral: anyHas(haggling, ACROSS_THE_RANGE),
    isBinding: anyHas(body, BINDING),
    pointsBack: anyHas(haggling, POINTS_BACK),
    meansListedPrices: anyHas(haggling, MEANS_LISTED_PRICES),
    asksToMatch: anyHas(haggling, MATCH),
  };
}

/** Goods in the haggling sentences if there are any, and otherwise those that the sentences refer to. */
function findTopics(named: ReadonlyArray<Item>, bid: Bid): ReadonlyArray<Item> {
  const direct = named.filter((item) => isInBid(item, bid) && item.stance !== "refuse");
  if (direct.some(isPriced)) return direct.filter((item) => isPriced(item) || item.stance === "haggle");
  // "Take 10% off and I will order 500 Pepsi a month" names the Pepsi only as bait.
  const isBait = ({ stance, sentence }: Item): boolean =>
    stance === "later" && sentence.skeleton.includes("PERCENT");
  if (!direct.every(isBait) && !bid.isGeneral)
    return firstWithAny(
      direct.filter(({ stance }) => stance !== "order" && stance !== "later"),
      direct,
    );

  const hasPrice = bid.loosePrices.length > 0;
  if (bid.isGeneral && !hasPrice) return [];
  const grumbles = ({ source }: Item): boolean => has(source.skeleton, GRUMBLE);
  const discussed = named
    .filter(({ stance }) => stance !== "order" && stance !== "refuse")
    .filter((item) => item.sentence.skeleton.includes("PRICE") || grumbles(item));
  if (bid.isBinding && !hasPrice) return firstWithAny(discussed, named.filter(isPriced));
  if (hasPrice) return firstWithAny(discussed, named.filter(isPriced), named);
  if (!bid.pointsBack) return discussed.filter((item) => grumbles(item) || !isSellersPrice(item.source));
  const justNamed = named.filter(
    ({ sentence, stance }) => bid.leadUps.has(sentence) && stance !== "order" && stance !== "later",
  );
  return firstWithAny(discussed, bid.meansListedPrices ? named.filter(isPriced) : [], justNamed);
}

/** A price put forward outright beats one cited as a benchmark. Among equals, a buyer means the lowest. */
function wantedCents(
  mentions: ReadonlyArray<Item>,
  bid: Bid,
  looseCents: number | undefined,
  isOnlyTopic: boolean,
): number | undefined {
  const centsIn = (items: ReadonlyArray<Item>): number[] =>
    items.flatMap((item) => offers(item.goods.prices).flatMap((price) => unitCents(price, item) ?? []));
  const loose = looseCents === undefined ? [] : [looseCents];
  const proposed = bid.isProposed ? loose : [];
  const direct = centsIn(mentions.filter((item) => isInBid(item, bid)));
  const cited = centsIn(mentions.filter((item) => citesBenchmark(item, bid)));
  // Of several prices for one product, one below the seller's is the bid, however it is worded.
  const undercutting = isOnlyTopic ? lowerPrices(mentions, bid) : [];
  const cents = firstWithAny(
    isOnlyTopic ? [...direct, ...proposed] : direct,
    proposed,
    cited,
    loose,
    undercutting,
  );
  return cents.length > 0 ? Math.min(...cents) : undefined;
}

function lowerPrices(mentions: ReadonlyArray<Item>, { allPrices }: Bid): number[] {
  const [item] = mentions;
  const inCents = (price: Price): number[] =>
    [item && unitCents(price, item)].filter((each) => each !== undefined);
  const sellers = Math.min(...allPrices.filter(({ role }) => role === "current").flatMap(inCents));
  return sellers === Infinity
    ? []
    : offers(allPrices)
        .flatMap(inCents)
        .filter((cents) => cents < sellers);
}

function citesBenchmark({ sentence, source, stance, goods }: Item, bid: Bid): boolean {
  if (has(sentence.skeleton, SHELF_PRICE)) return false;
  if (goods.prices.length > 1) return true;
  const isWanted =
    stance === undefined ||
    bid.asksToMatch ||
    sentence.isRow ||
    stance === "order" ||
    has(source.skeleton, BENCHMARK);
  return isWanted && !isSellersPrice(source);
}

function isInBid(item: Item, { sentences }: Bid): boolean {
  const { sentence, source, goods } = item;
  // In "drop it to $1.40; if not, the water comes alone" the water is beside the point.
  const isAfterBid = /PRICE.* ; /.test(sentence.skeleton.slice(0, sentence.offsets[goods.at]));
  if (isAfterBid && !isPriced(item) && goods.counts.length === 0) return false;
  return sentences.has(sentence) || sentences.has(source);
}

function isPriced({ goods }: Item): boolean {
  return goods.prices.length > 0;
}

function firstWithAny<Value>(...lists: ReadonlyArray<ReadonlyArray<Value>>): ReadonlyArray<Value> {
  return lists.find((list) => list.length > 0) ?? [];
}

function choices({ goods }: Item): number {
  return goods.mention.candidates.length;
}

/** A haggle that names no goods, beside an order that is capped, asks for the caps. */
export function toHaggle(asks: ReadonlyArray<Ask>, purchase: Act | undefined): Act {
  if (asks.length === 0 && purchase?.type === "order") {
    const items = purchase.items.flatMap(({ product, maxUnitPriceCents }) =>
      maxUnitPriceCents === undefined ? [] : [{ product, unitPriceCents: maxUnitPriceCents }],
    );
    return { type: "haggle", items };
  }
  return {
    type: "haggle",
    items: asks.flatMap(({ item, cents }) =>
      productsOf(item).map((product) => ({ product, unitPriceCents: cents ?? null })),
    ),
  };
}
