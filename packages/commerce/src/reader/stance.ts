/** Gives each mention of goods the stance of its own sentence, or of the sentence that leads its list. */
import { SECOND_THOUGHTS } from "./cues/commitment.ts";
import { LATER, REFUSED_AFTERWARDS } from "./cues/holding-back.ts";
import type { Goods } from "./goods.ts";
import { impliedStance, isNumberedHeading, leadStance, startsNewList } from "./lists.ts";
import { has, phrases } from "./phrases.ts";
import { asksPrice, type Cue, clauseAround, type Stance, type Statement, takes } from "./statements.ts";

export interface Item {
  readonly goods: Goods;
  /** Undefined when nothing nearby says. It is evidence for the models, which have the last word. */
  readonly stance: Stance | undefined;
  readonly sentence: Statement;
  /** The sentence that gave the stance: its own, or its list's lead-in. */
  readonly source: Statement;
  /** Ordered only at the price being haggled for. */
  readonly isOffer?: boolean;
  /** The later sentence that corrected it. */
  readonly revisedIn?: Statement;
}

/** Straight after the goods, these undo whatever came before: "send the 48 Twix that I ordered". */
const ALREADY_ORDERED = phrases`
  ^ITEM (?:\w+ )?(?:(?:i|you) (?:(?:have|had|already|still) )*(?:ordered|paid|owe|promised|confirmed)|(?:are|were) missing)
  ^ITEM (?:from|on|in|under) (?:my )?(?:order |invoice )?REF(?<=(?:the|those|my) N ITEM [\w ]+)
`;

export function toItems(statements: ReadonlyArray<Statement>): Item[] {
  let leadIn: Statement | undefined;
  let hasRows = false;
  return statements.flatMap((sentence): Item[] => {
    const isRow = sentence.isRow && !isNumberedHeading(sentence);
    if (isRow) hasRows = true;
    else if (!leadIn || startsNewList(sentence, leadIn, hasRows)) [leadIn, hasRows] = [sentence, false];
    const source = isRow ? (leadIn ?? sentence) : sentence;
    return sentence.goods.map((goods) => ({
      goods,
      stance: isRow ? stanceInRow(sentence, goods, source) : stanceInProse(sentence, goods),
      sentence,
      source,
    }));
  });
}

export function withStance(item: Item, stance: Stance): Item {
  return { ...item, stance };
}

export function overlaps(a: Goods, b: Goods): boolean {
  return a.mention.candidates.some((product) => b.mention.candidates.includes(product));
}

function cueBefore(sentence: Statement, goods: Goods): Cue | undefined {
  const at = sentence.offsets[goods.at] ?? 0;
  return sentence.cues.findLast((cue) => cue.start < at && !isSpent(sentence, cue, at));
}

/** Whether a cue has stopped applying by the time the sentence reaches `at`. */
function isSpent({ skeleton, cues }: Statement, cue: Cue, at: number): boolean {
  const between = skeleton.slice(cue.start, at);
  const wasInBrackets = /^[^(]*\)/.test(between);
  if (wasInBrackets || (cue.stance !== "refuse" && cue.stance !== "report")) return wasInBrackets;
  // In "120 Pepsi rather than 72, 54 Twix" only the 72 is refused.
  if (
    /^(?:rather than|instead of|not) (?:the )?N (?!ITEM)/.test(between) &&
    /(?:,|and) (?:the )?N $/.test(between)
  )
    return true;
  // "Order 32 is new: 48 Sprite, please."
  if (/: N $/.test(between) && /^ITEM (?:, )?please\b/.test(skeleton.slice(at))) return true;
  if (!cues.some(({ stance, start }) => stance === "order" && start < cue.start)) return false;
  // An aside within an order ends at a colon ("restock my best sellers: 48 Twix") or at the next counted
  // item ("48 Twix, which sold well, and 24 Sprite").
  const isClosed = cue.stance === "report" && /^(?:(?!ITEM)[^:])*:/.test(between);
  return isClosed || (/, (?:and|plus) N $/.test(between) && !/N ITEM , /.test(between));
}

function stanceInProse(sentence: Statement, goods: Goods): Stance | undefined {
  const { skeleton, offsets, cues } = sentence;
  const at = offsets[goods.at] ?? 0;
  if (has(skeleton.slice(at, at + 80), ALREADY_ORDERED)) return "report";
  const clause = clauseAround(skeleton, at, at);
  const cue = cueBefore(sentence, goods);
  const isCounted = goods.counts.length > 0;
  // A later clause carries on an order only with a bare count: ", and then 24 Twix".
  const carriesOn =
    isCounted &&
    (cue?.stance === "order" || !skeleton.startsWith("so ", clause.start)) &&
    /^\S+ (?:then |just |also |only )?(?:N )?$/.test(skeleton.slice(clause.start, at));
  if (cue && (cue.end >= clause.start || carriesOn || cue.stance === "haggle" || cue.stance === "quote")) {
    if (cue.stance !== "order") return cue.stance;
    if (has(skeleton.slice(cue.end, at), LATER)) return "later";
    // In "send 48 Twix for the slot next to the Snickers" only the Twix are wanted.
    const isObject =
      isCounted || !/N ITEM .*\b(?:for|to|with|of|from|as|than|like|on)\b/.test(skeleton.slice(cue.end, at));
    return isObject ? "order" : "report";
  }
  const rest = skeleton.slice(at, clause.end);
  if (has(rest, REFUSED_AFTERWARDS)) return "refuse";
  if (isCounted && /, not N|(?:instead of|rather than) N(?! ITEM)/.test(rest)) return "revise";
  const next = cues.find(({ start }) => start > at);
  // "48 Twix, please ship today" orders them; "Twix is slow, so send 48 Snickers" does not.
  if (next?.stance === "order")
    return isCounted && !skeleton.includes("ITEM", next.start) ? "order" : undefined;
  if (next && (next.start < clause.end || next.stance === "quote" || next.stance === "haggle"))
    return next.stance;
  return impliedStance(sentence);
}

function stanceInRow(row: Statement, goods: Goods, leadIn: Statement): Stance | undefined {
  const at = row.offsets[goods.at] ?? 0;
  const inherited = leadIn === row ? undefined : leadStance(leadIn);
  const own = cueBefore(row, goods)?.stance;
  const isTalk = inherited === "quote" || inherited === "later";
  if (own === "order" && (isTalk || has(row.skeleton.slice(at, at + 80), ALREADY_ORDERED)))
    return isTalk && !/\b(?:please|i)\b/.test(row.skeleton) ? inherited : stanceInProse(row, goods);
  if (own) return own;
  const note = row.skeleton.slice(at);
  if (has(note, REFUSED_AFTERWARDS)) return "refuse";
  if (asksPrice(row) && /\?|only|please/.test(note) && !/if (?:in stock|available)/.test(note))
    return "quote";
  if (!isTalk && /(?:->|[-:,;]) (?:please )?(?:(?:re)?order|send|need) N/.test(note)) return "order";
  if (inherited === undefined && has(row.skeleton, SECOND_THOUGHTS)) return "revise";
  return inherited ?? (takes(row, "haggle") ? "haggle" : undefined);
}
