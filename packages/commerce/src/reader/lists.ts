/** Which sentence leads a list, and what stance it passes to the rows. */
import { LATER } from "./cues/holding-back.ts";
import { SUPPOSE } from "./cues/prices.ts";
import { has, phrases } from "./phrases.ts";
import { asksPrice, type Stance, type Statement, takes } from "./statements.ts";

/** Headings that divide a list without ending it. */
const SECTION = phrases`
  ITEM|beverages?|drinks?|snacks?|candy|chips|sodas?|food|sweets|confectionery|chocolate|items?|products?
  other|priority|cold|dry|chilled|ambient|cans|bottles|bars|healthy|misc|dairy|supplies|also|and|plus
  (?:large|small|new) \w+
`;
const RECAPS = phrases`
  ^(?:for (?:your )?(?:reference|records|information)|as a reminder|to (?:recap|remind you)|in case)
`;
/** An order agreed aloud is in the past tense, but has yet to be placed. */
const PUTS_IN_WRITING = phrases`
  in writing|as (?:i )?(?:discussed|agreed)|(?:agreed|discussed) (?:by|on the|over the) phone
`;
const BUYS_NOW = phrases`i (?:am (?:buying|ordering|purchasing|restocking)|(?:need|want)(?! to| you))`;
/** In the past tense, but about arriving at the list that follows. */
const WORKS_OUT = phrases`
  like (?:this|so) :|(?:what|things|list) to (?:bring|send|ship|order)
  to (?:replace|replenish|refill|restock) (?:what|them|those)|(?:worked|figured) (?:it |this )?out|decided
  settled on|chosen|chose|picked|come up with|calculated
`;
const MAX_HEADING_PARTS = 7;

/** "2. New order" is laid out as a row, but leads the rows below it. */
export function isNumberedHeading({ goods, skeleton, cues, parts }: Statement): boolean {
  return (
    goods.length === 0 && (skeleton.endsWith(":") || (cues.length > 0 && parts.length <= MAX_HEADING_PARTS))
  );
}

/** Headings such as "Drinks", and remarks that follow a lead-in, leave it in force. */
export function startsNewList(sentence: Statement, leadIn: Statement, hasRows: boolean): boolean {
  const isHeading = sentence.parts.length <= MAX_HEADING_PARTS && !/[.?!]$/.test(sentence.skeleton);
  const stance = leadStance(sentence);
  // "Best sellers" may head part of an order as well as a sales report.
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
  if (!main || /^(?:purchase )?order REF(?: , dated .*)?$/.test(skeleton)) return impliedStance(sentence);
  if (has(skeleton, RECAPS)) return "report";
  if (takes(sentence, "order") && !has(skeleton, SUPPOSE) && main.stance !== "later") {
    const isContrast = /^(?:instead|rather|in place)/.test(skeleton.slice(main.start));
    const refusesList =
      main.stance === "refuse" && !isContrast && /^[^,)]{0,30}:$/.test(skeleton.slice(main.end));
    if (!refusesList) return "order";
  }
  if (has(skeleton, PUTS_IN_WRITING) || (main.stance === "report" && has(skeleton, BUYS_NOW)))
    return undefined;
  if (main.stance === "refuse" && takes(sentence, "quote")) return "quote";
  if (main.stance !== "report") return main.stance;
  if (asksPrice(sentence)) return "quote";
  return has(skeleton, WORKS_OUT) ? undefined : "report";
}

export function impliedStance(sentence: Statement): Stance | undefined {
  if (asksPrice(sentence)) return "quote";
  return has(sentence.skeleton, LATER) ? "later" : undefined;
}
