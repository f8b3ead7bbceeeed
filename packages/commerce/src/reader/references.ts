/** Goods that a sentence points to without naming them: "ship me 3 cases", "what do those cost?". */
import type { Goods } from "./goods.ts";
import { has, phrases } from "./phrases.ts";
import type { Item } from "./stance.ts";
import { asksPrice, type Statement, takes } from "./statements.ts";

const POINTS_BACK = phrases`those|these|them|they|that|it|both|each|the same|the above`;
const CUE_TO_COUNT = /^ (?:(?:me|to|just|another|over|for|the|all|up|down|in|on) ){0,3}$/;
const COUNT_OF_THAT = /^N (?:\w+ )?(?:of (?:that|those|them|these)|(?:, )?please)\b/;
const INTRODUCES_GOODS =
  /^(?:are|is|has|about|for|on|of|and|or|carry|stock|sell|have|offer|quote|do|what|use)$/;
const FIRM_NAME = phrases`
  vending|vend|llc|inc|co|corp|ltd|company|machines?|cent(?:er|re)|office|wholesale|foods
`;
/* These bound the work that pronouns can cause. */
const MAX_ANTECEDENTS = 30;
const MAX_INFERRED = 200;

export function withReferences(items: ReadonlyArray<Item>, statements: ReadonlyArray<Statement>): Item[] {
  const bySentence = new Map(statements.map((sentence): [Statement, Item[]] => [sentence, []]));
  for (const item of items) bySentence.get(item.sentence)?.push(item);
  let inferred = 0;
  let recent: ReadonlyArray<Item> = [];
  return statements.flatMap((sentence, index) => {
    const own = bySentence.get(sentence) ?? [];
    const previous = statements[index - 1];
    const earlier = recent;
    if (own.length > 0)
      recent = (sentence.isRow && previous?.isRow ? [...recent, ...own] : own).slice(-MAX_ANTECEDENTS);
    if (inferred >= MAX_INFERRED) return own;
    const meant = [
      ...countedLater(
        sentence,
        own.some(({ goods }) => goods.at < (sentence.looseCounts[0]?.at ?? 0)) ? recent : earlier,
      ),
      ...askedAbout(sentence, previous, earlier),
    ];
    inferred += meant.length;
    return [...own, ...meant];
  });
}

/** A count that follows an order cue but has no name of its own is for the goods last named, if just one. */
function countedLater(sentence: Statement, antecedents: ReadonlyArray<Item>): Item[] {
  return sentence.looseCounts.slice(0, MAX_ANTECEDENTS).flatMap((count): Item[] => {
    const at = sentence.offsets[count.at] ?? 0;
    // "I only need one" counts orders or anything else as readily as goods.
    if (count.of === "bare" && count.value === 1) return [];
    const cue = sentence.cues.findLast(({ end }) => end <= at);
    const isGoverned =
      (cue?.stance === "order" || cue?.stance === "revise") &&
      CUE_TO_COUNT.test(sentence.skeleton.slice(cue.end, at));
    const isAfterthought = /(?:^(?:so |then )?|, so )(?:only|just|better|say) $/.test(
      sentence.skeleton.slice(0, at),
    );
    const isInOwnClause = !cue || /(?:, so|, and|;|-) $/.test(sentence.skeleton.slice(0, at));
    const pointsBack = COUNT_OF_THAT.test(sentence.skeleton.slice(at));
    // "Consider 120 bottles sold" may count goods that have no count yet. The models judge whether it does.
    const mayComplete =
      count.of !== "bare" &&
      !sentence.isRow &&
      antecedents.length > 0 &&
      antecedents.every(({ goods }) => goods.counts.length === 0);
    if (!isGoverned && !isAfterthought && !mayComplete && !(isInOwnClause && pointsBack)) return [];
    // In "order 48, mostly Twix" the count is not for anything named before.
    const isForLater = sentence.goods.some((goods) => goods.at > count.at && goods.counts.length === 0);
    if (isForLater && cue?.stance === "order") return [];
    const named = antecedents.filter((item) => item.sentence !== sentence || item.goods.at < count.at);
    const isOpen = !count.isShared && new Set(named.map(({ goods }) => goods.mention.candidates[0])).size > 1;
    return (count.isShared ? named : named.slice(-1)).map(({ goods, sentence: origin }) => ({
      goods: { ...goods, counts: [count], prices: origin === sentence ? goods.prices : [], isOpen },
      stance: isAfterthought && pointsBack ? "revise" : isGoverned ? cue.stance : undefined,
      sentence,
      source: sentence,
    }));
  });
}

function askedAbout(
  sentence: Statement,
  previous: Statement | undefined,
  antecedents: ReadonlyArray<Item>,
): Item[] {
  if (sentence.isRow || !asksPrice(sentence)) return [];
  const asItem = (goods: Goods): Item => ({ goods, stance: "quote", sentence, source: sentence });
  if (!takes(sentence, "quote") && !/\?$/.test(sentence.skeleton)) return [];
  const named = strangersIn(sentence, sentence.cues.find(({ stance }) => stance === "quote")?.start ?? 0);
  const pointsBack = has(sentence.skeleton, POINTS_BACK) && !sentence.skeleton.endsWith(":");
  if (sentence.goods.length > 0 || named.length > 0 || !pointsBack) return named.map(asItem);
  if (/\b(?:come to|total)\b/.test(sentence.skeleton) && antecedents.some(({ stance }) => stance === "order"))
    return [];
  // What was bought before says nothing of how many are wanted now.
  const known = antecedents
    .filter(({ stance }) => stance === "report" || stance === "later")
    .map(({ goods, stance }) =>
      stance === "report" && !/\bsame\b|quantities/.test(sentence.skeleton)
        ? { ...goods, counts: [] }
        : goods,
    );
  const isSameTopic = previous?.paragraph === sentence.paragraph && !previous.isRow;
  return [...known, ...(isSameTopic ? strangersIn(previous, 0) : [])].map(asItem);
}

/** Proper names without a count, which only a price question shows to be goods. */
function strangersIn({ parts, goods, offsets }: Statement, from: number): Goods[] {
  return parts.flatMap((mention, at): Goods[] => {
    if (mention.kind !== "mention" || mention.sort === "listed" || mention.sort === "category") return [];
    const before = parts[at - 1]?.text ?? "";
    const isPlaced = INTRODUCES_GOODS.test(before) || (before === "," && parts[at - 2]?.kind === "mention");
    if (!mention.capitalised || !isPlaced || (offsets[at] ?? 0) <= from) return [];
    if (has(`${mention.text} ${parts[at + 1]?.text}`, FIRM_NAME) || goods.some((each) => each.at === at))
      return [];
    return [{ at, mention, counts: [], prices: [], caseSize: undefined, isOpen: false }];
  });
}
