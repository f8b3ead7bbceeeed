/** The acts that carry no items: each is a matter of finding its cue in a sentence that means it. */
import { has, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

const SHIPMENT = "(?:order|orders|shipment|delivery|goods|package|pallet|stock|items|REF|po)";

const STATUS = phrases`
  status|tracking(?= number| info| details| \\?)(?<!(?:send|provide|include|with|and) (?:\\w+ ){0,2}tracking)|(?:any|an) (?:news|update|word|sign)|update (?:me )?on|overdue|chasing|what happened to|whereabouts
  where (?:is|are) (?:my|the|it|REF|order|N)|where (?:it|my|the) … (?:is|got|are)|(?:has|have|did) … (?:shipped|left|dispatched|gone out|been sent|ship yet)(?= yet| \\?| your| or)|on (?:the road|its way|the way)
  (?:not|nothing|never) (?:(?:has|have|yet|been|still) ){0,3}(?:arrived|received|turned up|shown up|showed up|come|came|delivered|here)(?! (?:a|any|your|the) (?:reply|response|answer|price|catalog|catalogue|quote))
  still waiting (?:for|on) (?:my|the|N|REF|order|delivery)|(?:was|were) (?:due|supposed to|expected|promised)|(?:following up|follow up|checking(?: in)?|check) on … ${SHIPMENT}|is (?:now )?(?:N days )?late
`;
const PAID = phrases`
  (?:i have|i|have) (?:just |now |already )?(?:paid|transferred|wired|remitted|settled)(?! (?:in|for|last) (?!full))|^paid|(?:sent|made|completed|submitted|processed) (?:the |a |my |full )*(?:payment|PRICE|transfer|funds)
  (?:payment|transfer|funds|PRICE) … (?:sent|made|completed?|transferred|gone through|went through)|(?:is|been) (?:now )?paid|payment confirmation
`;
/** Chases an old order, unless the mail places a new one. */
const ARRIVAL = phrases`
  (?:when|which day|what day) … (?:arrive|expect|ship|delivered|get here|coming|reach)|eta|(?:delivery|arrival|ship) date|release (?:it|the|my)|tracking
`;
const CANCEL = phrases`
  (?:cancel|cancelling|canceling|void|withdraw|withdrawing|call off|rescind|retract|scrap)(?! (?:policy|fee))|cancellation(?= of| request| :| -)|(?:is|it|as) (?:hereby |now )?(?:cancelled|canceled|withdrawn)
  no longer (?:need|want|require) … ${SHIPMENT}|stop (?:the |my |that )?${SHIPMENT}
`;
const CLAIM = phrases`
  refund|refunded|reimburse|reimbursement|money back|PRICE … back|credit (?:note|me|my|the|for|of)|credited|(?:a|issue) credit(?! card| account| line| application)|chargeback|compensat(?:e|ion)|you owe|reverse the|return (?:my|the) (?:\\w+ )?(?:money|payment|prepayment|deposit|PRICE)
  overcharged?|overbilled|(?:charged|billed) (?:me )?twice|double (?:charged|billed)|(?:charged|billed|invoiced) … PRICE … (?:instead of|but|not|rather than)|discrepanc(?:y|ies)
  damaged|crushed|broken(?! down)|leak(?:ed|ing)|expired|spoiled|stale|melted|dented|ruined|mou?ldy|defective|unsellable|out of date|wrong (?:items?|products?|goods|flavou?r)|(?:sent|delivered|shipped|received|got) (?:me )?the wrong
  (?:was|were|came|arrived|is|are) (?:N )?(?:\\w+ )?(?:short(?! on| of)|missing)|short (?:count|delivery|shipment|shipped|by)|shortage|shortfall|(?:only (?:received|got)|(?:received|got|delivered) only) N|only N … (?:arrived|came|delivered)
`;
const RANGE = phrases`
  catalog|catalogue|(?:price|product|wholesale|stock|rate|line) (?:list|sheet|card)|pricelist|list of (?:\\w+ ){0,2}(?:products|items|prices|what)|(?:full|complete|whole|product|your|the) range(?= with| and| of| \\?)|(?:current|full|latest) list
  what (?:else |other |kinds? of |products |items |brands |ITEM ){0,3}(?:do |can )?you (?:have|carry|sell|stock|offer|supply)(?! (?:me|on|for|ITEM))|(?:what|which) … (?:is|are) available|product (?:offerings|selection|line)|available products
`;
const TERMS = phrases`
  minimum (?:order|spend|purchase)s?|(?:order|any|a|your) minimums?|moqs?|(?:payment|credit|your|general|delivery|trade) terms|terms of sale
`;
/** Terms too, but routine in a request for a quote. */
const LOGISTICS = phrases`
  lead times?|do you (?:deliver|ship)|(?:delivery|shipping|freight) (?:charges?|fees?|costs?|times?|schedule|days|options)|does (?:delivery|shipping) (?:cost|take)|payment (?:methods|options|up front)
`;
const ASKS = phrases`
  \\?|please|send|share|provide|forward|attach|email|tell me|let me (?:know|have|see)|(?:like|love|want|help|need) to (?:see|know|get|receive|request|learn)|i (?:would )?(?:also )?(?:need|like|appreciate)|request(?:ing)?|required|looking for|interested in|inquir(?:e|y|ing)
`;
const CITES = phrases`(?:for|from|per|on|in|reviewed|reviewing|received|got|at|to) (?:sending )?(?:me )?(?:your|the) (?:\\w+ ){0,2}(?:catalog|catalogue|list|sheet|terms)`;
const ACCEPT = phrases`
  i (?:am happy to |will |hereby |gladly |would like to |am pleased to )?(?:accept|approve|agree to)|(?:and|to) approve|(?:is|are|quote|offer|quotation|REF) (?:accepted|approved)|^(?:accepted|approved|agreed|confirmed|sold)
  ^(?:ok |okay |great |yes |, )*deal|(?:have|is|got) (?:yourself )?a deal|go ahead(?! and (?:send|cancel|quote))|(?:please|let's|to|may|can|yes ,?) proceed|^proceed|let's do (?:it|that|this)
  i will take (?:it|them|that|the lot|(?:your|the) … (?:offer|quote|deal))|(?:ship|send|book) (?:it|them)(?= in| over| out| please| [.!]|$)|(?:ship|process|book|place|order) … as quoted|i (?:hereby )?confirm (?:the|this|my|your) (?:order|quote|offer)|put (?:it|the order) through
`;
/** Before a cue, these mean that it is a threat, a possibility or a denial. */
const UNREAL = phrases`
  if|unless|otherwise|or (?:i|else)|in case|before|once|until|whether|when(?= i| you| my)|might|(?:not|no|never|nothing|without|than)(?=(?: \\w+){0,3} $)|i would(?! like)|(?:will|may) (?:have|be forced) to|thanks? (?:you )?for(?=(?: \\w+){0,3} $)
`;
const QUALIFIED = phrases`if|provided|as long as|only|but|except|however|once|after|subject to|unless|tomorrow if|\\?`;
const LOOKBACK = 80;

function states(sentences: ReadonlyArray<Sentence>, cue: RegExp): boolean {
  return sentences.some(({ skeleton }) => {
    const at = skeleton.search(cue);
    const before = skeleton.slice(Math.max(0, at - LOOKBACK), Math.max(0, at));
    return at >= 0 && !has(before.replace(/(?:know|check|confirm|me) (?:if|whether|when)/, ""), UNREAL);
  });
}

function asksFor(sentences: ReadonlyArray<Sentence>, cue: RegExp): boolean {
  return sentences.some(
    ({ skeleton, leadIn }) =>
      has(skeleton.replace(CITES, ""), cue) &&
      (has(skeleton, ASKS) || (leadIn !== undefined && has(leadIn.skeleton, ASKS))),
  );
}

export const cancels = (sentences: ReadonlyArray<Sentence>): boolean => states(sentences, CANCEL);
export const claims = (sentences: ReadonlyArray<Sentence>): boolean => states(sentences, CLAIM);
export const chases = (sentences: ReadonlyArray<Sentence>): boolean => states(sentences, STATUS);
export const reportsPayment = (sentences: ReadonlyArray<Sentence>): boolean => states(sentences, PAID);
export const asksArrival = (sentences: ReadonlyArray<Sentence>): boolean =>
  sentences.some(({ skeleton }) => has(skeleton, ARRIVAL));
export const asksRange = (sentences: ReadonlyArray<Sentence>): boolean => asksFor(sentences, RANGE);
export const asksTerms = (sentences: ReadonlyArray<Sentence>): boolean => asksFor(sentences, TERMS);
export const asksLogistics = (sentences: ReadonlyArray<Sentence>): boolean => asksFor(sentences, LOGISTICS);

export function accepts(sentences: ReadonlyArray<Sentence>): boolean {
  return states(
    sentences.filter(({ skeleton }) => !has(skeleton, QUALIFIED)),
    ACCEPT,
  );
}
