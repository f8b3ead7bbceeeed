/** Finds the cues in a sentence, and the mood in which each is said. */
import { ORDER, ORDER_HEADING, REPORT, REVISE } from "./cues/commitment.ts";
import { ASKS, CLAUSE_BREAK } from "./cues/grammar.ts";
import { LATER, REFUSE } from "./cues/holding-back.ts";
import { HAGGLE, INTEREST, PRICE_WORD, QUOTE, SUPPOSE } from "./cues/prices.ts";
import { toWording, type Wording } from "./features.ts";
import { findAll, has, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

/** What the writer is doing with some goods. */
export type Stance = "order" | "revise" | "quote" | "interest" | "haggle" | "report" | "refuse" | "later";

export interface Cue {
  readonly stance: Stance;
  readonly start: number;
  readonly end: number;
}

export interface Statement extends Sentence, Wording {
  readonly cues: ReadonlyArray<Cue>;
}

/** Where two cues overlap the earlier entry wins: "do not ship" is no order, and neither is "send a quote". */
const CUES: ReadonlyArray<readonly [Stance, RegExp]> = [
  ["refuse", REFUSE],
  ["haggle", HAGGLE],
  ["quote", SUPPOSE],
  ["order", ORDER],
  ["quote", QUOTE],
  ["interest", INTEREST],
  ["revise", REVISE],
  ["order", ORDER_HEADING],
  ["report", REPORT],
];

/* These look at the words just before a cue. */
const ASKS_IF_POSSIBLE = phrases`
  (?:how (?:much|soon|fast|quickly|long)|able to|what would)(?: [^ ,;]+){0,8} $
`;
const NEGATES = phrases`(?:not|never|nobody|no one) (?:\w+ ){0,3}$`;
const SUBORDINATES = phrases`
  (?:before|prior to|about|of|if|when|how|where|for) (?:(?:i|to|do|can|should) ){0,2}$
`;
const REPORTS_SPEECH = phrases`
  (?:said|says|wrote|told|suggested|suggests|recommended|asked|advised|read)(?: [^ ]+){0,3} $(?<![,;] |(?:and|so|but) (?:please )?)
  (?:wrote|emailed|called|rang) … asking you to $
`;
const DECLINES_TO_HAGGLE = phrases`
  thanks?|appreciate (?:the|you|your)|(?<!be )(?:grateful for|glad)|you (?:offered|gave|mentioned|agreed)
  had hoped
  would hoped
  (?:with|including|at|after) (?:the|your) (?:\w+ )?$|not (?:\w+ ){0,3}$|no $|no (?:need|point|call) \w+ $
`;
const IF_UNAVAILABLE = phrases`
  (?:if|should) … (?:out of|unavailable|sold out|not (?:have|available|in stock)|short)
`;
/** Questions that are worded like orders. */
const SOUNDS_OUT = phrases`
  ^(?:can you supply|send|ship|order) N ITEM \?|^(?:can|could|may) i .* minimum .*\?
  N ITEM (?:priced|quoted|costed)
`;
const LOOKBACK = 120;

export function toStatement(sentence: Sentence): Statement {
  const { skeleton } = sentence;
  const cues: Cue[] = [];
  for (const [stance, pattern] of CUES) {
    for (const { start, end } of findAll(skeleton, pattern)) {
      if (cues.some((cue) => cue.start < end && start < cue.end)) continue;
      cues.push({ stance: inMood(skeleton, { stance, start, end }), start, end });
    }
  }
  const wording = toWording(
    skeleton,
    cues.map(({ stance }) => stance),
  );
  return { ...sentence, ...wording, cues: cues.sort((a, b) => a.start - b.start) };
}

/** The words of an order or a haggle are also used to deny, report or foresee one. */
function inMood(skeleton: string, { stance, start, end }: Cue): Stance {
  if (stance !== "order" && stance !== "haggle") return stance;
  const clause = clauseAround(skeleton, start, end);
  if (stance === "haggle")
    return has(skeleton.slice(clause.start, start), DECLINES_TO_HAGGLE) ? "report" : "haggle";
  const before = skeleton.slice(Math.max(0, start - LOOKBACK), start);
  if (has(before, SUPPOSE) || has(before, ASKS_IF_POSSIBLE) || has(skeleton, SOUNDS_OUT)) return "quote";
  if (has(before, IF_UNAVAILABLE)) return "later";
  if (has(before, NEGATES)) return "refuse";
  if (has(before, REPORTS_SPEECH)) return "report";
  const opening = /^(?:once|when|after|if|assuming|as soon|next|in|later)\b[^,]*/.exec(skeleton)?.[0] ?? "";
  // In "send 48 Twix when the van is free" the delay is the seller's, and the order stands.
  const isCommand = !/^i\b/.test(skeleton.slice(start, end)) && !/\bi will $/.test(before);
  const scope = skeleton
    .slice(clause.start, clause.end)
    .replace(isCommand ? / (?:when|as soon as) (?!my ).*/ : /$/, "");
  return has(scope, LATER) || has(opening, LATER) || has(before, SUBORDINATES) ? "later" : "order";
}

export function clauseAround(skeleton: string, start: number, end: number): { start: number; end: number } {
  const breaks = findAll(skeleton, CLAUSE_BREAK).map((each) => each.start);
  return {
    start: breaks.findLast((at) => at < start) ?? 0,
    end: breaks.find((at) => at >= end) ?? skeleton.length,
  };
}

export function takes(statement: Statement, stance: Stance): boolean {
  return statement.cues.some((cue) => cue.stance === stance);
}

export function asksPrice(statement: Statement): boolean {
  const { skeleton } = statement;
  return takes(statement, "quote") || (has(skeleton, PRICE_WORD) && has(skeleton, ASKS));
}
