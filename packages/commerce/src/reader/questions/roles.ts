/** Which of the goods that a mail names does it order, ask the price of or haggle over? */
import { BIASES, CUE_MARK, flags, pairs, tagged, unique, wordsOf } from "../features.ts";
import type { Mail } from "../mail.ts";
import { type Features, type Question, type Term, yesOrNo } from "../model.ts";
import { offers } from "../prices.ts";
import { unitsFor } from "../quantities.ts";
import { type Item, overlaps } from "../stance.ts";
import { clauseAround } from "../statements.ts";

/** `count` asks whether a quote is for the number written beside the goods, which may instead be history. */
export type Role = "order" | "quote" | "haggle" | "count";

/** A mail with the features of each of its items, which several questions share. */
export interface Described extends Mail {
  readonly features: ReadonlyMap<Item, Features>;
}

const WINDOW = 5;
/** All the goods of one chain stand or fall together, so the words that count are those around the chain. */
const CHAIN = /^(?:N|ITEM|,|and|the|of|x)$/;

export function describe(mail: Mail): Described {
  return { ...mail, features: new Map(mail.items.map((item) => [item, featuresOf(item, mail)])) };
}

/** Asked in fitting only, and of every mail, so that stock, history and plans all teach what an order is not. */
export function askIfOrdered(item: Item, mail: Described): Question<boolean> {
  return yesOrNo([orderedTerm(item, mail)]);
}

/** Asked when the mail's `purpose` is known to include the role. */
export function askRole(
  role: Role,
  item: Item,
  mail: Described,
  purpose: ReadonlyArray<string>,
): Question<boolean> {
  const company = purpose.filter((type) => type !== role).join("+");
  const isAlone = company === "";
  const features = [
    ...(mail.features.get(item) ?? []),
    `=with:${company}`,
    `=${shapeOf(item)}:${isAlone}:${item.sentence.isRow}`,
    `${CUE_MARK}${item.stance}:${isAlone}`,
  ];
  const term = { head: `${role} role`, bags: [features] };
  return yesOrNo(role === "order" ? [orderedTerm(item, mail), term] : [term]);
}

/** Whether the goods could be ordered as they stand, and if not, why. */
export function shapeOf(item: Item): string {
  const { mention, isOpen } = item.goods;
  const units = unitsFor(item);
  if (units === undefined) return mention.sort === "listed" ? "uncounted" : "aside";
  if (mention.sort === "category" || mention.candidates.length > 1) return "vague";
  if (!units || isOpen) return "open";
  return mention.sort === "stranger" ? "strange" : "clear";
}

function orderedTerm(item: Item, { features }: Described): Term {
  return { head: "order item", bags: [features.get(item) ?? []] };
}

function featuresOf(item: Item, mail: Mail): Features {
  const { sentence, source, stance } = item;
  const shape = shapeOf(item);
  const twins = mail.items.filter((other) => other !== item && overlaps(other.goods, item.goods));
  const rivals = unique(mail.items.map((other) => `${other.stance}`)).filter(
    (other) => other !== `${stance}`,
  );
  return unique([
    ...BIASES,
    ...factsOf(item, twins, mail),
    ...tagged(CUE_MARK, [
      `is:${stance}`,
      `${stance}:${shape}`,
      ...rivals.map((rival) => `${stance}:beside:${rival}`),
    ]),
    ...tagged(
      `${CUE_MARK}twin:`,
      twins.map((twin) => `${stance}:${twin.stance}`),
    ),
    ...source.signs,
    ...sentence.signs,
    ...source.words,
    ...wordsAround(item),
    ...tagged("n:", afterList(item, mail)),
  ]);
}

function factsOf(item: Item, twins: ReadonlyArray<Item>, { items, subject, thread, body }: Mail): Features {
  const { goods, sentence, source } = item;
  const shape = shapeOf(item);
  const others = items.filter((other) => other !== item);
  const counted = others.filter((other) => other.goods.counts.length > 0);
  const position = items.indexOf(item);
  return [
    `=${shape}`,
    `=${goods.mention.sort}:${goods.mention.capitalised}`,
    ...goods.prices.map((price) => `=price:${price.role}`),
    ...goods.counts.map((count) => `=of:${count.of}`),
    ...twins.map(
      (twin) => `=${shape}:twin:${twin.goods.counts.length > 0}:${items.indexOf(twin) < position}`,
    ),
    ...flags({
      row: sentence.isRow,
      inSubject: sentence.paragraph < 0,
      inferred: isInferred(item),
      strangerAmongKnown:
        goods.mention.sort === "stranger" && others.some((other) => other.goods.mention.sort === "listed"),
      chained: counted.some((other) => other.sentence === sentence),
      onlyGroup: goods.counts.length > 0 && counted.every((other) => other.source === source),
      headed: [...subject, ...thread].some((each) => each.goods.some((other) => overlaps(other, goods))),
      alone: twins.length === others.length,
      besideList: !sentence.isRow && others.some((other) => other.sentence.isRow),
      unpriced: ![item, ...twins].some(isPriced) && others.some(isPriced),
      twinPriced: twins.some(isPriced),
      aloneWithPrice:
        twins.length === others.length && body.some(({ loosePrices }) => offers(loosePrices).length > 0),
    }),
  ];
}

function wordsAround(item: Item): Features {
  const { goods, sentence, source } = item;
  const { skeleton, offsets } = sentence;
  const at = offsets[isInferred(item) ? (goods.counts[0]?.at ?? 0) : goods.at] ?? 0;
  const lead = wordsOf(source === sentence ? skeleton.slice(0, at) : source.skeleton);
  const before = lead.slice(0, lead.findLastIndex((word) => !CHAIN.test(word)) + 1).slice(-WINDOW);
  const rest = wordsOf(skeleton.slice(at));
  const after = rest.slice(rest.findIndex((word) => !CHAIN.test(word))).slice(0, WINDOW);
  const clause = clauseAround(skeleton, at, at);
  return [
    ...tagged("b:", [...before, ...pairs([...before, "$"])]),
    ...tagged("a:", [...after, ...pairs(["^", ...after])]),
    ...tagged("c:", wordsOf(skeleton.slice(clause.start, clause.end))),
  ];
}

/** What a list is for is often said just below it. */
function afterList({ sentence }: Item, { body }: Mail): Features {
  return body.slice(body.indexOf(sentence) + 1).find(({ isRow }) => !isRow)?.signs ?? [];
}

function isPriced({ goods }: Item): boolean {
  return goods.prices.length > 0;
}

/** The goods are named in another place than where they are counted or asked about. */
function isInferred({ goods, sentence }: Item): boolean {
  return (
    sentence.parts[goods.at] !== goods.mention ||
    goods.counts.some((count) => sentence.looseCounts.includes(count))
  );
}
