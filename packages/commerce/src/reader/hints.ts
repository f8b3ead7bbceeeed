/**
 * A guess for mail in which no cue is plain. It goes by vocabulary alone, which is safe because it chooses
 * only among acts that commit nobody to anything.
 */
import type { Act } from "./acts.ts";
import { OLD_ORDER } from "./aftersales.ts";
import { ASKS } from "./cues/grammar.ts";
import type { Mail } from "./mail.ts";
import { anyHas, findAll, phrases } from "./phrases.ts";

const GRIEVANCE = phrases`
  swap|exchange|replace(?:ment)?|collect|back(?! to| in)|wrong|problem|issue|error|mistake|mix up|photos?
  complaint
  disappointed|unacceptable|instead|statement|charged|billed|twice|fraud|scam|theft|legal|lawyer|attorney
  court|sue
  demand|owed?|damages|explain|short|fee|never agreed|sort|fix|remove|(?:on|the|your) invoice|yet there
  take (?:it|them|these) (?:away|back)
`;
const BARGAINING = phrases`
  PERCENT|lower|cheaper|better|keenest|sharpen|competitive|margins?|revised?|market|elsewhere|competitors?
  in exchange
  in return|loyal(?:ty)?|walk away|counter|your (?:\w+ )?(?:list|prices?|pricing|rates?)|too much|afford
  volume
`;
const WAITING = phrases`
  (?:when|which day|what day|what time) … (?:arrive|arriving|expect|delivered|here|coming|reach|go out|ship)
  eta
  waiting|yet|still|(?:delivery|arrival|ship) (?:date|time)|promised|been N days|anything \?|carrier|tracking
  truck|driver|heard|confirmation|processed|dispatch|release
`;
const TRADE = phrases`
  lead times?|do you|are you|prices|pricing|costs?|(?:delivery|shipping|freight)(?! date)|deliver|van|minimum
  pay(?:ment)?
  how (?:long|do i|does|many days)|account|terms|policy|products|wholesale|rates|suppliers?|distributors?
  customers?
  information|carry|range|list|areas?|cut off|quote
`;

export function guess({ thread, all: sentences }: Mail): Act | undefined {
  if (!anyHas(sentences, ASKS)) return undefined;
  const count = (cue: RegExp): number =>
    sentences.reduce((sum, { skeleton }) => sum + findAll(skeleton, cue).length, 0);
  const isAboutOrder = anyHas([...thread, ...sentences], OLD_ORDER);
  const isQuestion = anyHas(sentences, /\?|\b(?:know|tell|advise|information|see|share)\b/);
  // One word of grievance or bargaining proves nothing, so those two start a point behind.
  const scores: ReadonlyArray<readonly [Act, number]> = [
    [{ type: "claim" }, count(GRIEVANCE) - (isAboutOrder ? 0.5 : 1)],
    [{ type: "status" }, isQuestion || count(WAITING) > 1 ? count(WAITING) + (isAboutOrder ? 1 : -0.5) : 0],
    [{ type: "haggle", items: [] }, count(BARGAINING) - 1],
    [{ type: "catalogue" }, isQuestion && !isAboutOrder ? count(TRADE) : 0],
  ];
  const [act, score] = scores.reduce((best, each) => (each[1] > best[1] ? each : best));
  return score >= 1 ? act : undefined;
}
