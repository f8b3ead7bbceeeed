/** Applies a mail's afterthoughts ("make that 48", "scratch the Twix") to the lines that came before them. */
import { SECOND_THOUGHTS } from "./cues/commitment.ts";
import { has, phrases } from "./phrases.ts";
import { unitsFor } from "./quantities.ts";
import { type Item, overlaps } from "./stance.ts";
import type { Statement } from "./statements.ts";

/** A refusal with one of these is a fallback or a contrast, and withdraws nothing. */
const NOT_A_WITHDRAWAL = phrases`
  if|unless|instead|rather|REF|not (?:the )?(?:N|ITEM)|keep|substitutes?|more|other
`;

const CHANGES = phrases`
  (?<!(?:if|not|to) .*)(?:swap|switch|change|replace|halve|double(?! check| my)|make (?:it|that|the)|scratch|second thoughts?|correction)
`;
const RETRACTS = phrases`
  (?:actually|wait|sorry|thoughts?) (?:[-,] )?(?:no(?= [-,.!])|do not(?= [.!])|(?:cancel|scrap|scratch|forget) (?:that|this|it))
  changed my mind
`;
const WHOLE_ORDER = phrases`everything|all of|the lot|quantities|(?:halve|double|scratch) (?:it|that|those)`;

export function wantedItems(items: ReadonlyArray<Item>): Item[] {
  let wanted: Item[] = [];
  for (const item of items) {
    const earlier = wanted.filter((other) => overlaps(other.goods, item.goods));
    const isCounted = unitsFor(item) !== undefined;
    const corrects = item.stance === "revise" || (item.stance === "order" && isAfterthought(item, earlier));
    if (corrects && isCounted && earlier.length > 0) {
      const change = { counts: item.goods.counts, isOpen: earlier.length > 1 || item.goods.isOpen };
      wanted = wanted.map((other) =>
        earlier.includes(other) ? { ...other, goods: { ...other.goods, ...change } } : other,
      );
    } else if (corrects && isCounted) {
      // "Make that 48 Sprite" does not say what the Sprite replaces.
      wanted.push({ ...item, goods: { ...item.goods, isOpen: true } });
    } else if (item.stance === "order" && (isCounted || earlier.length === 0)) {
      // "I need more Twix. Send 36 Twix." is one line.
      wanted = [...wanted.filter((other) => !earlier.includes(other) || unitsFor(other) !== undefined), item];
    } else if (item.stance === "refuse" && withdraws(item, earlier)) {
      wanted = wanted.filter((other) => !earlier.includes(other));
    }
  }
  return wanted;
}

/** Whether, after its last line, the mail changes the order in some way that the rules cannot follow. */
export function hasUnreadChange(
  items: ReadonlyArray<Item>,
  wanted: ReadonlyArray<Item>,
  body: ReadonlyArray<Statement>,
): boolean {
  const understood = new Set(
    items.flatMap(({ stance, sentence }) => (stance === undefined || stance === "report" ? [] : [sentence])),
  );
  const products = new Set(wanted.flatMap(({ goods }) => goods.mention.candidates));
  const touchesOrder = ({ goods, looseCounts, skeleton }: Statement): boolean =>
    goods.some(({ mention }) => mention.candidates.some((product) => products.has(product))) ||
    (has(skeleton, SECOND_THOUGHTS) && (looseCounts.length > 0 || has(skeleton, WHOLE_ORDER)));
  const ordering = new Set(wanted.map(({ sentence }) => sentence));
  return body
    .slice(body.findLastIndex((each) => ordering.has(each)) + 1)
    .some(
      (each) =>
        !understood.has(each) &&
        (has(each.skeleton, RETRACTS) || (has(each.skeleton, CHANGES) && touchesOrder(each))),
    );
}

function isAfterthought({ source }: Item, earlier: ReadonlyArray<Item>): boolean {
  const adds = /\b(?:add|another|more|extra|additional)\b/.test(source.skeleton);
  return !adds && earlier.some((other) => other.source !== source) && has(source.skeleton, SECOND_THOUGHTS);
}

function withdraws({ sentence, goods }: Item, earlier: ReadonlyArray<Item>): boolean {
  return (
    earlier.length === 1 &&
    earlier[0]?.sentence !== sentence &&
    goods.mention.candidates.length > 0 &&
    !has(sentence.skeleton, NOT_A_WITHDRAWAL)
  );
}
