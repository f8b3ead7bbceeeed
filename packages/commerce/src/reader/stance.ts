/** Decides, for each mention of goods, what the writer is doing with it. */
import { CHECK, HAGGLE, LATER, ORDER, QUOTE, REFUSE, REPORT, REVISE, SUPPOSE } from "./cues.ts";
import type { Goods } from "./goods.ts";
import { has, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

export type Stance = "order" | "revise" | "quote" | "haggle" | "report" | "refuse" | "later";

export interface Cue {
  readonly stance: Stance;
  readonly start: number;
  readonly end: number;
}

/** A sentence with the stances that it takes. */
export interface Statement extends Sentence {
  readonly cues: ReadonlyArray<Cue>;
}

export interface Item {
  readonly goods: Goods;
  readonly stance: Stance | undefined;
  readonly sentence: Statement;
  /** The sentence that gave the stance: its own, or its list's lead-in. */
  readonly source: Statement;
}

/** Where two cues overlap, the earlier entry wins: "do not ship" is no order, and "send a quote" is none either. */
const CUES: ReadonlyArray<readonly [Stance, RegExp]> = [
  ["refuse", REFUSE],
  ["haggle", HAGGLE],
  ["quote", SUPPOSE],
  ["order", ORDER],
  ["quote", QUOTE],
  ["revise", REVISE],
  ["report", REPORT],
];
const CLAUSE_BREAK = phrases`;|but|so(?! long)|since|because|as (?=i)|and(?= i | please| if| then| you)|(?:,|-)(?= and| then| which)`;
/** Straight after the goods, these undo whatever came before: "send the 48 Twix that I ordered". */
const ALREADY_ORDERED =
  /^ITEM (?:\w+ )?(?:that |which )?(?:(?:i|you) (?:have |had |already |still )*(?:ordered|paid|owe|promised|confirmed)|(?:from|on) (?:my )?(?:order )?REF|(?:are|were) missing)/;
const ROW_NOTE_REFUSES = phrases`none|skip|not needed|no longer|do not|removed?|cancel(?:l?ed)?|on hold|hold off|next time|later|maybe|optional|already (?:ordered|received|delivered)`;
const MAX_HEADING_PARTS = 5;

export function toStatement(sentence: Sentence): Statement {
  const cues: Cue[] = [];
  for (const [stance, pattern] of CUES) {
    for (const { index: start, 0: text } of sentence.skeleton.matchAll(pattern)) {
      const end = start + text.length;
      if (cues.some((cue) => cue.start < end && start < cue.end)) continue;
      cues.push({ stance: stance === "order" ? moodOf(sentence.skeleton, start, end) : stance, start, end });
    }
  }
  return { ...sentence, cues: cues.sort((a, b) => a.start - b.start) };
}

function moodOf(skeleton: string, start: number, end: number): Stance {
  const breaks = Array.from(skeleton.matchAll(CLAUSE_BREAK), (match) => match.index);
  const clause = skeleton.slice(
    breaks.findLast((at) => at < start) ?? 0,
    breaks.find((at) => at >= end),
  );
  const before = skeleton.slice(Math.max(0, start - 120), start);
  if (
    has(before, SUPPOSE) ||
    /\b(?:how (?:much|soon|fast|quickly|long)|able to|what would)\b[^,;]*$/.test(before)
  )
    return "quote";
  if (/\b(?:not|never) (?:\w+ ){0,3}$/.test(before)) return "refuse";
  return has(clause, LATER) || /\b(?:before|prior to|about|of|if|when) (?:i )?$/.test(before)
    ? "later"
    : "order";
}

export function takes(statement: Statement, stance: Stance): boolean {
  return statement.cues.some((cue) => cue.stance === stance);
}

export function toItems(statements: ReadonlyArray<Statement>): Item[] {
  let governor: Statement | undefined;
  let afterRow = false;
  return statements.flatMap((sentence): Item[] => {
    if (!sentence.isRow || (sentence.goods.length === 0 && sentence.skeleton.endsWith(":"))) {
      if (replacesGovernor(sentence, governor, afterRow)) governor = sentence;
      afterRow = false;
      return sentence.goods.map((goods) => ({
        goods,
        stance: stanceInProse(sentence, goods),
        sentence,
        source: sentence,
      }));
    }
    afterRow = true;
    const source = governor ?? sentence;
    return sentence.goods.map((goods) => ({
      goods,
      stance: stanceInRow(sentence, goods, source),
      sentence,
      source,
    }));
  });
}

/** Headings such as "Drinks", and remarks that follow a lead-in, leave it in force. */
function replacesGovernor(sentence: Statement, governor: Statement | undefined, afterRow: boolean): boolean {
  if (!governor || leadStance(sentence) !== undefined) return true;
  const isHeading =
    sentence.parts.length <= MAX_HEADING_PARTS || /^(?:\w+ ){1,3}[:(]/.test(sentence.skeleton);
  return !isHeading && (afterRow || sentence.paragraph !== governor.paragraph);
}

/** The stance that a sentence passes to the list below it. */
export function leadStance(sentence: Statement): Stance | undefined {
  const { cues, skeleton } = sentence;
  // In "I would like to order the following at the prices you quoted:" the last cue is an aside.
  const main = cues.findLast(({ stance }) => stance !== "report" && stance !== "revise") ?? cues.at(-1);
  if (main?.stance === "order" || main?.stance === "haggle" || main?.stance === "quote") {
    return main.stance !== "order" && takes(sentence, "order") && !has(skeleton, SUPPOSE)
      ? "order"
      : main.stance;
  }
  if (
    main?.stance === "refuse" &&
    takes(sentence, "order") &&
    !/:$/.test(skeleton.slice(main.end, main.end + 30))
  )
    return "order";
  return main?.stance ?? (has(skeleton, LATER) ? "later" : has(skeleton, CHECK) ? "quote" : undefined);
}

function cueBefore(sentence: Statement, goods: Goods): Cue | undefined {
  const at = sentence.offsets[goods.at] ?? 0;
  return sentence.cues.findLast((cue) => {
    if (cue.start >= at) return false;
    // A cue inside brackets ends with them, and "no Sprite" covers only the Sprite.
    const between = sentence.skeleton.slice(cue.start, at);
    const isSpent =
      cue.stance === "refuse" &&
      /^(?:no|not|instead of|rather than) .*ITEM.* (?:and|plus) N /.test(between) &&
      takes(sentence, "order") &&
      between.includes(",");
    return !/^[^(]*\)/.test(between) && !isSpent;
  });
}

function stanceInProse(sentence: Statement, goods: Goods): Stance | undefined {
  const at = sentence.offsets[goods.at] ?? 0;
  if (ALREADY_ORDERED.test(sentence.skeleton.slice(at, at + 80))) return "report";
  const cue = cueBefore(sentence, goods);
  const clause = sentence.skeleton.slice(cue?.end ?? 0, at);
  if (cue?.stance === "order" && has(clause, LATER)) return "later";
  if (cue) return cue.stance;
  const next = sentence.cues[0];
  // "48 Twix, please ship today" orders them; "Twix is slow, so send 48 Snickers" does not.
  if (
    next?.stance === "order" &&
    (goods.counts.length === 0 || sentence.skeleton.includes("ITEM", next.start))
  )
    return undefined;
  return (
    next?.stance ??
    (has(sentence.skeleton, LATER) ? "later" : has(sentence.skeleton, CHECK) ? "quote" : undefined)
  );
}

function stanceInRow(row: Statement, goods: Goods, governor: Statement): Stance | undefined {
  const own = cueBefore(row, goods)?.stance;
  if (own) return own;
  if (has(row.skeleton, ROW_NOTE_REFUSES) && !/do not (?:substitute|exceed)/.test(row.skeleton))
    return "refuse";
  if (has(row.skeleton, QUOTE) && /\?|only|please/.test(row.skeleton)) return "quote";
  return governor === row ? undefined : leadStance(governor);
}
