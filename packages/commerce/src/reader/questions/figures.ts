/** Which of the mail's prices, if any, is bid for these goods, or caps their order? */
import { CUE_MARK, flags, pairs, tagged, unique, wordsOf } from "../features.ts";
import type { Goods } from "../goods.ts";
import type { Mail } from "../mail.ts";
import type { Features, Option, Question } from "../model.ts";
import { isUnitPrice, type Price } from "../prices.ts";
import { unitCents } from "../quantities.ts";
import { pricesIn } from "../sentences.ts";
import { type Item, overlaps } from "../stance.ts";
import { type Statement, takes } from "../statements.ts";

/** A price as it would apply to one unit of the goods in question. */
interface Figure {
  readonly price: Price;
  readonly cents: number;
  readonly sentence: Statement;
  /** Whose it is: this mention's, another of the same goods, other goods', nobody's, or a mere number. */
  readonly tie: "own" | "same" | "other" | "loose" | "bare";
}

/** Every item is weighed against every figure, so a limit on their number keeps reading linear. */
const MAX_FIGURES = 12;
const BID_SHARE_MIN = 0.6;
const WINDOW = 4;

/** `topics` are all the goods haggled over, which "$13 and $18 respectively" pairs off with. */
export function askBid(item: Item, topics: ReadonlyArray<Item>, mail: Mail): Question<number | null> {
  const figures = figuresFor(item, mail);
  const rivals = figures.filter(({ tie, price }) => tie !== "other" && price.role === "offer");
  const none = [
    "=none",
    `=rivals:${Math.min(2, rivals.length)}`,
    `${CUE_MARK}none`,
    ...mail.body.flatMap(({ signs, words }) => tagged("m:", [...signs, ...words])),
  ];
  return [
    option("bid", null, none),
    ...figures.map((figure) => option("bid", figure.cents, figureFeatures(figure, figures, item, topics))),
  ];
}

/** `bid` is undefined when the mail does not haggle over these goods. */
export function askCap(
  item: Item,
  ordered: ReadonlyArray<Item>,
  mail: Mail,
  bid: number | null | undefined,
): Question<number | null> {
  const figures = figuresFor(item, mail);
  const { sentence, source } = item;
  const none = [
    "=none",
    `${CUE_MARK}none`,
    `=bid:${bid && "named"}`,
    ...tagged(
      "m:",
      mail.all.flatMap(({ signs }) => signs),
    ),
    ...tagged(
      bid === undefined ? "m:" : "h:",
      mail.body.flatMap(({ words }) => words),
    ),
    ...tagged("o:", [...sentence.signs, ...source.signs, ...source.grams, ...sentence.grams]),
  ];
  return [
    option("cap", null, none),
    ...figures.map((figure) =>
      option("cap", figure.cents, [
        ...figureFeatures(figure, figures, item, ordered),
        ...flags({ isBid: figure.cents === bid, isNotBid: bid !== undefined && figure.cents !== bid }),
      ]),
    ),
  ];
}

function option(head: string, answer: number | null, features: Features): Option<number | null> {
  return { answer, terms: [{ head, bags: [unique(features)] }] };
}

function figuresFor(item: Item, { all, items }: Mail): Figure[] {
  const priced = items.find(({ goods }) => overlaps(goods, item.goods) && goods.prices.length > 0) ?? item;
  const known = all.flatMap(pricesIn).slice(0, MAX_FIGURES);
  const tieTo = (goods: Goods): Figure["tie"] =>
    goods.mention === item.goods.mention ? "own" : overlaps(goods, item.goods) ? "same" : "other";
  const speaksOfCases = all.some(({ skeleton }) => /(?<!in (?:any |that |which )?)\bcases?\b/.test(skeleton));
  const figures = all.flatMap((sentence) => {
    const read = (price: Price, tie: Figure["tie"], goods: Goods): Figure[] => {
      const cents = unitCents(price, goods, speaksOfCases);
      return cents === undefined ? [] : [{ price, cents, sentence, tie }];
    };
    return [
      ...sentence.goods.flatMap((goods) => {
        const tie = tieTo(goods);
        // Another row's price is never this one's, but "Twix and Snickers at $0.60" share theirs.
        const isApart = sentence.isRow || (item.goods.prices.length > 0 && sentence !== item.sentence);
        if (tie === "other" && isApart) return [];
        return goods.prices.flatMap((price) => read(price, tie, tie === "other" ? item.goods : goods));
      }),
      ...sentence.loosePrices.flatMap((price) => read(price, "loose", priced.goods)),
      ...barePrices(sentence, known).flatMap((price) => read(price, "bare", priced.goods)),
    ];
  });
  return figures.slice(0, MAX_FIGURES);
}

/** Hagglers drop the word "cents", so a number that counts nothing and is a little below a price may be a bid. */
function barePrices({ parts, goods }: Statement, known: ReadonlyArray<Price>): Price[] {
  return parts.flatMap((part, at): Price[] => {
    if (
      part.kind !== "number" ||
      !/^(?:[.,;?!]|and|on|for|or|a|get|would|is|)$/.test(parts[at + 1]?.text ?? "")
    )
      return [];
    const isCount = goods.some(({ counts }) => counts.some((count) => count.at === at));
    const isNear = known.some(({ cents }) => part.value < cents && part.value > cents * BID_SHARE_MIN);
    return isNear && !isCount ? [{ at, cents: part.value, per: "unit", role: "offer" }] : [];
  });
}

function figureFeatures(
  figure: Figure,
  figures: ReadonlyArray<Figure>,
  item: Item,
  peers: ReadonlyArray<Item>,
): Features {
  const { price, cents, sentence, tie } = figure;
  const at = sentence.offsets[price.at] ?? 0;
  const before = wordsOf(sentence.skeleton.slice(Math.max(0, at - 80), at)).slice(-WINDOW);
  const after = wordsOf(sentence.skeleton.slice(at, at + 80)).slice(1, WINDOW);
  const rivals = figures.filter((other) => other.tie !== "other" && isUnitPrice(other.price));
  const alongside = figures.filter((other) => other.sentence === sentence);
  const lower = new Set(rivals.flatMap((other) => (other.cents < cents ? [other.cents] : [])));
  const isPaired = peers.length > 1 && alongside.length === peers.length;
  return [
    `=${tie}`,
    `=${tie}:${sentence === item.sentence}:${item.goods.prices.length > 0}`,
    `=${tie}:several:${peers.length > 1}`,
    `=${price.role}`,
    `=${price.role}:${tie}`,
    `${CUE_MARK}bids:${takes(sentence, "haggle")}:${figures.some((other) => takes(other.sentence, "haggle"))}`,
    `=per:${price.per}`,
    `=rank:${Math.min(lower.size, 2)}:${rivals.some((other) => other.cents > cents)}`,
    `=size:${Math.min(8, Math.floor(Math.log2(cents + 1)))}`,
    ...(isPaired ? [`=paired:${alongside.indexOf(figure) === peers.indexOf(item)}`] : []),
    ...flags({
      only: rivals.length === 1,
      last: rivals.at(-1) === figure,
      sameParagraph: sentence.paragraph === item.sentence.paragraph,
      farBelow: rivals.some((other) => other.cents > cents * 2.5),
    }),
    ...sentence.signs,
    ...(sentence === item.sentence ? item.source.signs : []),
    ...sentence.words,
    ...tagged("b:", [...before, ...pairs([...before, "$"])]),
    ...tagged("a:", [...after, ...pairs(["^", ...after])]),
  ];
}
