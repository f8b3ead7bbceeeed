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
  (?<!(?:if|not|to) .*)(?:ITEM (?:off|out)(?! of| to| on)|swap|switch|change|should (?:be|read|have been)(?= (?:the )?(?:N|ITEM))|meant|typed|wrote|mistake|replace|halve|double(?! check| my)|make (?:it|that|the)|scratch|second thoughts?|correction)
`;
const RETRACTS = phrases`
  (?:actually|wait|sorry|thoughts?) (?:[-,] )?(?:no(?= [-,.!])|do not(?= [.!])|(?:cancel|scrap|scratch|forget) (?:that|this|it))
  changed my mind|(?:take|cross|leave) (?:that|those|them|the last)(?: \w+)? (?:off|out)(?! of| to| on)
  (?:not (?:need|want)|skip|drop|forget|scratch|cancel|leave|hold) (?:those|them|that|these|the (?:last|first|second|third))(?<!(?:if|unless|otherwise|should|where) .*)(?= after all| line| item| off| out| [.!])
`;
const SWAPS_UNNAMED = phrases`(?:scratch|scrap|forget|drop|skip|cancel) (?:those|that|them)|in (?:their|its) place`;
const WAVERS = phrases`
  ^(?:actually|edit|wait|hang on|hold on|oops|correction|on (?:second thoughts?|reflection))
`;
const FALLBACK = phrases`if|unless|next|future|otherwise|should you`;
const INTRODUCES_REPLACEMENT = phrases`
  (?:should (?:be|read|have been)|meant|(?:swap|switch|change|replace) (?:the |those )?(?:N )?ITEM (?:for|to|with)) (?:the )?$
`;
const SETTLES_ON = phrases`(?:only|just|better|say) N ITEM|ITEM (?:, )?(?:then|after all)(?= [.!])`;
const WHOLE_ORDER = phrases`everything|all of|the lot|quantities|(?:halve|double|scratch) (?:it|that|those)`;

export function wantedItems(items: ReadonlyArray<Item>): Item[] {
  let wanted: Item[] = [];
  for (const item of items) {
    const replaced = replacedBy(item, items, wanted);
    if (replaced) {
      const goods = { ...replaced.goods, mention: item.goods.mention };
      wanted = wanted.map((other) =>
        other === replaced ? { ...other, goods, revisedIn: item.sentence } : other,
      );
      continue;
    }
    const earlier = wanted.filter((other) => overlaps(other.goods, item.goods));
    const isCounted = unitsFor(item) !== undefined;
    const corrects = item.stance === "revise" || (item.stance === "order" && isAfterthought(item, earlier));
    if (corrects && isCounted && earlier.length > 0) {
      const change = { counts: item.goods.counts, isOpen: earlier.length > 1 || item.goods.isOpen };
      wanted = wanted.map((other) =>
        earlier.includes(other)
          ? { ...other, revisedIn: item.sentence, goods: { ...other.goods, ...change } }
          : other,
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
  // A refusal is understood only if the goods are then gone from the order.
  const isFollowed = ({ stance, goods }: Item): boolean =>
    stance === "refuse"
      ? !wanted.some((line) => overlaps(line.goods, goods))
      : stance !== undefined && stance !== "report" && (stance !== "revise" || goods.counts.length > 0);
  const understood = new Set([
    ...items.filter(isFollowed).map(({ sentence }) => sentence),
    ...wanted.map(({ revisedIn }) => revisedIn),
  ]);
  const brands = new Set(wanted.flatMap(({ goods }) => goods.mention.candidates.map(({ core }) => core[0])));
  const touchesOrder = ({ goods, looseCounts, skeleton }: Statement): boolean =>
    goods.some(({ mention }) => mention.candidates.some((product) => brands.has(product.core[0]))) ||
    (has(skeleton, SECOND_THOUGHTS) && (looseCounts.length > 0 || has(skeleton, WHOLE_ORDER)));
  const ordering = new Set(wanted.map(({ sentence }) => sentence));
  // "Scratch those and give me 24 Twix" does not say which line goes.
  const swapsUnnamed = ({ skeleton }: Statement): boolean => has(skeleton, SWAPS_UNNAMED);
  if ([...ordering].slice(1).some(swapsUnnamed)) return true;
  const after = body.slice(body.findLastIndex((each) => ordering.has(each)) + 1);
  const wavers = (each: Statement): boolean =>
    has(each.skeleton, WAVERS) &&
    after.some((other) => other.paragraph === each.paragraph && other.looseCounts.length > 0);
  if (after.some(wavers) && !after.some((each) => understood.has(each))) return true;
  return after.some(
    (each) =>
      !understood.has(each) &&
      (has(each.skeleton, RETRACTS) || (has(each.skeleton, CHANGES) && touchesOrder(each))),
  );
}

/** The line that `item` takes the place of: "the last line should be Sprite, not Pepsi". */
function replacedBy(item: Item, items: ReadonlyArray<Item>, wanted: ReadonlyArray<Item>): Item | undefined {
  const { sentence, goods } = item;
  if (goods.counts.length > 0 || goods.mention.candidates.length !== 1 || has(sentence.skeleton, FALLBACK))
    return undefined;
  const before = sentence.skeleton.slice(0, sentence.offsets[goods.at]);
  if (!has(before, INTRODUCES_REPLACEMENT) || wanted.some((line) => overlaps(line.goods, goods)))
    return undefined;
  const others = items.filter((other) => other.sentence === sentence && other !== item);
  const brand = goods.mention.candidates[0]?.core[0];
  const lines = wanted.filter(
    (line) =>
      line.sentence !== sentence &&
      (others.length > 0
        ? others.some((other) => overlaps(other.goods, line.goods))
        : line.goods.mention.candidates[0]?.core[0] === brand),
  );
  const isPlain =
    lines.length === 1 &&
    sentence.looseCounts.every(({ value }) => lines.some((line) => unitsFor(line) === value));
  return isPlain ? lines[0] : undefined;
}

function isAfterthought({ source }: Item, earlier: ReadonlyArray<Item>): boolean {
  const adds = /\b(?:add|another|more|extra|additional)\b/.test(source.skeleton);
  const corrects = has(source.skeleton, SECOND_THOUGHTS) || has(source.skeleton, SETTLES_ON);
  return !adds && corrects && earlier.some((other) => other.source !== source);
}

function withdraws({ sentence, goods }: Item, earlier: ReadonlyArray<Item>): boolean {
  return (
    earlier.length === 1 &&
    earlier[0]?.sentence !== sentence &&
    goods.mention.candidates.length > 0 &&
    !has(sentence.skeleton, NOT_A_WITHDRAWAL)
  );
}
