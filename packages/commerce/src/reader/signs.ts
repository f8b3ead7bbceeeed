/** Weighs the signs that a mail has some purpose, so that a stray word in its small talk does not decide it. */
import { ASKS } from "./cues/grammar.ts";
import { findAll, has, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

export interface Sign {
  readonly cue: RegExp;
  readonly points: number;
  /** How many different wordings may score. One unless stated. */
  readonly times?: number;
  /** Scores even in a condition or a denial, since the word alone shows the topic. */
  readonly inAnyMood?: boolean;
}

/** Before a cue, these mean that it is a threat, a possibility or a denial. */
const UNREAL = phrases`
  (?<!(?:know|check|confirm|me|see|ask|grateful|appreciate it) )(?:if|whether|when|once(?! ,))|unless
  otherwise|or (?:i|else)
  in case|before(?= i| you)|until|might|failing that
  (?:not|no|never|none|nothing|without|than|avoid)(?: \w+){0,3} $
  would(?! like| you| appreciate| be grateful| prefer)(?: \w+){0,3} $|(?:will|may) (?:have|be forced|need) to
  policy|do you(?! have| know)
  (?:thanks?|thank you)(?: \w+){0,2} for(?: \w+){0,4} $|as soon as|(?:what is|about) your
`;
/** A sentence with none of these, and which asks for nothing, is likely to be small talk. */
const BUSINESS = phrases`
  ITEM|REF|PRICE|you|your|orders?|ordered|deliver(?:y|ed)|shipment|invoice|payment|paid|goods|pallet|cases?
  money|arrived|received|i (?:want|expect|demand|require)
`;
/** Trouble that is over, told to make some other point. */
const HISTORY = phrases`
  last (?:spring|summer|autumn|fall|winter|year)|(?:years?|months) ago|never once|in the past|no harm
  not complaining
  you (?:\w+ )?(?:took back|replaced|refunded|credited|sorted|fixed)
  my (?:last|old|previous|former) (?:supplier|vendor|distributor)
`;
const SMALL_TALK_WEIGHT = 0.5;
/** A short sentence has no room for small talk. */
const TERSE_PARTS_MAX = 9;
const LOOKBACK = 100;

export function score(sentences: ReadonlyArray<Sentence>, signs: ReadonlyArray<Sign>): number {
  return signs.reduce((sum, sign) => sum + sign.points * hits(sentences, sign), 0);
}

function hits(sentences: ReadonlyArray<Sentence>, { cue, times = 1, inAnyMood }: Sign): number {
  const weights = new Map<string, number>();
  for (const sentence of sentences) {
    const { skeleton } = sentence;
    for (const { start, end } of findAll(skeleton, cue)) {
      if (!inAnyMood && has(leadUpTo(skeleton, start), UNREAL)) continue;
      const wording = skeleton.slice(start, end);
      weights.set(wording, Math.max(weights.get(wording) ?? 0, weightOf(sentence)));
    }
  }
  const heaviest = [...weights.values()].sort((a, b) => b - a).slice(0, times);
  return heaviest.reduce((a, b) => a + b, 0);
}

/** A condition or a denial reaches no further than the next "so" or "but". */
function leadUpTo(skeleton: string, start: number): string {
  return skeleton.slice(Math.max(0, start - LOOKBACK), start).replace(/^(?!if).*(?:, so|but|;) /, "");
}

function weightOf({ skeleton, parts }: Sentence): number {
  const isToThePoint = parts.length <= TERSE_PARTS_MAX || has(skeleton, BUSINESS) || has(skeleton, ASKS);
  return isToThePoint && !has(skeleton, HISTORY) ? 1 : SMALL_TALK_WEIGHT;
}
