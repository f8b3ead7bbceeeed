/** Drops paragraphs of news and background, whose stray words would otherwise pass for cues. */
import { CANCELS, DEMANDS, PAYS } from "./cues/aftersales.ts";
import { FULFILMENT } from "./cues/commitment.ts";
import { DOUBT, VETO } from "./cues/holding-back.ts";
import { BINDING, CEILING, CONDITION, UNCONDITIONAL } from "./cues/prices.ts";
import { anyHas, phrases } from "./phrases.ts";
import { type Statement, takes } from "./statements.ts";

/** Small talk rambles, whereas a short paragraph is there for a reason. */
const PARTS_MIN = 35;
const ADDRESSES_SELLER = phrases`
  \?|please|i (?:\w+ )?(?:would like|need|want|accept|approve)|(?:can|could|would|will) you|tell me|let me
  (?:this|the|my|an|that) (?:\w+ )?order|you (?:owe|have until|promised)
  your (?:\w+ )?(?:prices?|offer|quote|list)
`;
const BUSINESS = [
  ADDRESSES_SELLER,
  FULFILMENT,
  VETO,
  DOUBT,
  BINDING,
  CEILING,
  CONDITION,
  UNCONDITIONAL,
  CANCELS,
  DEMANDS,
  PAYS,
];

export function withoutSmallTalk(body: ReadonlyArray<Statement>): ReadonlyArray<Statement> {
  const paragraphs = new Map(body.map(({ paragraph }): [number, Statement[]] => [paragraph, []]));
  for (const sentence of body) paragraphs.get(sentence.paragraph)?.push(sentence);
  // Until the mail has come to its point, any paragraph may be that point.
  const pointAt =
    body.find((each) => namesGoods(each) || anyHas([each], ADDRESSES_SELLER))?.paragraph ?? Infinity;
  const idle = new Set(
    [...paragraphs].flatMap(([at, sentences]) => (at > pointAt && isSmallTalk(sentences) ? [at] : [])),
  );
  return body.filter(({ paragraph }) => !idle.has(paragraph));
}

function isSmallTalk(sentences: ReadonlyArray<Statement>): boolean {
  const isToThePoint = (each: Statement): boolean =>
    namesGoods(each) ||
    each.isRow ||
    each.skeleton.endsWith(":") ||
    takes(each, "order") ||
    takes(each, "haggle");
  return (
    sentences.reduce((sum, { parts }) => sum + parts.length, 0) >= PARTS_MIN &&
    !sentences.some(isToThePoint) &&
    !BUSINESS.some((cue) => anyHas(sentences, cue))
  );
}

function namesGoods({ goods }: Statement): boolean {
  return goods.some(({ mention }) => mention.sort === "listed");
}
