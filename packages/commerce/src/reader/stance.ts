/** Gives each mention of goods the stance of its own sentence, or of the sentence that leads its list. */
import { LATER, REFUSED_AFTERWARDS, SECOND_THOUGHTS } from "./cues/commitment.ts";
import { SUPPOSE } from "./cues/prices.ts";
import type { Goods } from "./goods.ts";
import { has, phrases } from "./phrases.ts";
import { asksPrice, type Cue, clauseAround, type Stance, type Statement, takes } from "./statements.ts";

export interface Item {
  readonly goods: Goods;
  /** Undefined when nothing nearby says; inference.ts then looks at the whole mail. */
  readonly stance: Stance | undefined;
  readonly sentence: Statement;
  /** The sentence that gave the stance: its own, or its list's lead-in. */
  readonly source: Statement;
  /** Ordered only at the price being haggled for. */
  readonly isOffer?: boolean;
}

/** Straight after the goods, these undo whatever came before: "send the 48 Twix that I ordered". */
const ALREADY_ORDERED = phrases`
  ^ITEM (?:\w+ )?(?:(?:i|you) (?:(?:have|had|already|still) )*(?:ordered|paid|owe|promised|confirmed)|(?:are|were) missing)
  ^ITEM (?:from|on|in|under) (?:my )?(?:order |invoice )?REF(?<=(?:the|those|my) N ITEM [\w ]+)
`;
/** Headings that divide a list without ending it. */
const SECTION = phrases`
  ITEM|beverages?|drinks?|snacks?|candy|chips|sodas?|food|sweets|confectionery|chocolate|items?|products?|other
  priority|cold|healthy|misc|dairy|supplies|also|and|plus|(?:large|small|new) \w+
`;
const MAX_HEADING_PARTS = 7;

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

function isNumberedHeading({ goods, skeleton, cues, parts }: Statement): boolean {
  return (
    goods.length === 0 && (skeleton.endsWith(":") || (cues.length > 0 && parts.length <= MAX_HEADING_PARTS))
  );
}

/** Headings such as "Drinks", and remarks that follow a lead-in, leave it in force. */
function startsNewList(sentence: Statement, leadIn: Statement, hasRows: boolean): boolean {
  const isHeading = sentence.parts.length <= MAX_HEADING_PARTS && !/[.?!]$/.test(sentence.skeleton);
  const stance = leadStance(sentence);
  if (isHeading && has(sentence.skeleton, SECTION) && /\bsellers?\b/.test(sentence.skeleton))
    return leadStance(leadIn) !== "order" || /\b(?:sold|sales|week)\b/.test(sentence.skeleton);
  const introduces = sentence.skeleton.endsWith(":");
  const isOrdering = leadStance(leadIn) === "order";
  const isRemark = !hasRows && !introduces && !isHeading && sentence.paragraph === leadIn.paragraph;
  if (isRemark && isOrdering && stance !== "later" && !takes(sentence, "quote")) return false;
  if (stance !== undefined || (introduces && !isOrdering && !leadIn.skeleton.endsWith(":"))) return true;
  if (isHeading) return hasRows && !has(sentence.skeleton, SECTION);
  return hasRows || sentence.paragraph !== leadIn.paragraph;
}

/** The stance that a sentence passes to the list below it. */
export function leadStance(sentence: Statement): Stance | undefined {
  const { cues, skeleton } = sentence;
  // In "I would like to order the following at the prices you quoted:" the last cue is an aside.
  const main = cues.findLast(({ stance }) => stance !== "report" && stance !== "revise") ?? cues.at(-1);
  if (!main) return impliedStance(sentence);
  if (takes(sentence, "order") && !has(skeleton, SUPPOSE) && main.stance !== "later") {
    const refusesList = main.stance === "refuse" && /^[^,)]{0,30}:$/.test(skeleton.slice(main.end));
    if (!refusesList) return "order";
  }
  if (main.stance === "refuse" && takes(sentence, "quote")) return "quote";
  return main.stance === "report" && asksPrice(sentence) ? "quote" : main.stance;
}

function impliedStance(sentence: Statement): Stance | undefined {
  if (asksPrice(sentence)) return "quote";
  return has(sentence.skeleton, LATER) ? "later" : undefined;
}

function cueBefore(sentence: Statement, goods: Goods): Cue | undefined {
  const at = sentence.offsets[goods.at] ?? 0;
  return sentence.cues.findLast((cue) => cue.start < at && !isSpent(sentence, cue, at));
}

/** Whether a cue has stopped applying by the time the sentence reaches `at`. */
function isSpent(sentence: Statement, cue: Cue, at: number): boolean {
  const between = sentence.skeleton.slice(cue.start, at);
  if (/^[^(]*\)/.test(between)) return true;
  // An aside within an order ends at the next counted item: "48 Twix, which sold well, and 24 Sprite".
  const isAside = cue.stance === "refuse" || cue.stance === "report";
  const followsOrder = sentence.cues.some(({ stance, start }) => stance === "order" && start < cue.start);
  if (isAside && /: N $/.test(between) && /^ITEM (?:, )?please\b/.test(sentence.skeleton.slice(at)))
    return true;
  if (!isAside || !followsOrder) return false;
  // So does one that a colon closes: "please restock my best sellers: 48 Twix".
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
