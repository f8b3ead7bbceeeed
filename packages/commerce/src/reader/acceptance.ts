/** Taking the last quote as it stands. This commits the buyer, so any reservation rules it out. */

import { COMMAND } from "./cues/grammar.ts";
import type { Mail } from "./mail.ts";
import { anyHas, anyOf, findAll, has, phrases } from "./phrases.ts";
import { clauseAround, type Statement } from "./statements.ts";

const OFFER = anyOf`
  (?:(?:your|the|this|that|these|those|my|last|latest|revised|final|updated|new|full|whole|counter) ){0,4}${anyOf`
    quote|quotation|offer|counteroffer|proposal|pro ?forma|terms|prices?|pricing|deal|order|estimate|REF|PRICE|lot
  `}|it|that|this|them|everything|all of (?:it|that|them|those)
`;
const ENDS = String.raw`(?= [-.,!;:]|$| and| as| at| please| in full| on (?:that|those|the|all|\w+day)| exactly| then| now| today)`;

const WILLING = "(?:i|and|(?:happy|pleased|glad|delighted|like|going|ready|decided|want|writing|have) to)";

const ACCEPTS = phrases`
  ${WILLING} (?:(?:will|hereby|gladly|happily|formally|do|am) )?(?:accept(?:ing)?|approve|agree to|authori[sz]e)(?: ${OFFER}|${ENDS})
  i agree(?= [.!]|$)|done deal
  (?:is|are|quote|offer|quotation|REF|terms|price) (?:hereby )?(?:accepted|approved|agreed|a go)|green light
  ^(?:(?:ok|okay|great|yes|fine|alright|all right|perfect|right|then|,|-) )*(?:deal|accepted|approved|agreed|confirmed|sold)${ENDS}
  (?:have|is|got) (?:yourself )?a deal|let's do (?:it|that|this)|make it (?:so|happen)|count me in
  i will take ${OFFER}(?! from| up with| to| under| elsewhere| into| on board)
  (?:${COMMAND}|(?:let's|to|me|can) )(?:go ahead|proceed|move (?:forward|ahead))(?: with ${OFFER}| with (?:shipping|delivery)| (?:for|on|per|under) (?:the|that|those|your|PRICE)|${ENDS})(?! and (?:cancel|quote|send (?:me )?(?:the|a|your) (?!order|invoice)))
  (?:${COMMAND}|let's )(?:ship|book|process|place|finali[sz]e|dispatch|lock in|lock|go with|put through) ${OFFER}(?! (?:list|for \w+ing))
  ${COMMAND}(?:send|put|get|write|ring) (?:it|them|that|the order|the lot) (?:over|through|out|along|up|in|moving|shipped|going|on|as)
  ${WILLING} (?:hereby |am )?confirm(?:ing)? ${OFFER}(?! (?:was|has|is|arrived|came))
  consider (?:it|this) (?:\w+ )?(?:confirmed|accepted|ordered|acceptance|order)
  (?:you have|as|is) my (?:\w+ )?(?:go ahead|approval|authori[sz]ation|ok|acceptance|confirmation)|PRICE it is
  (?:ship|order|send|deliver|go) … (?:as (?:quoted|proposed|offered)|at your price)
  ${COMMAND}send (?:the lot|the order|it all|everything)(?! you)|^yes (?:, )?please(?= [.!]|$)
  yes to (?:all|that|this|it|everything|the lot|${OFFER})
  (?:agrees to|accepts|approves|has (?:approved|accepted)) ${OFFER}
  (?:signed off on|sign off on|okayed|ok would) ${OFFER}
  (?:have|is) an agreement|(?:like|want|have) (?:everything|it all|all of it|the lot) (?:on|in|as)(?! writing)
  go for it|(?:turn|convert|make) ${OFFER} (?:into |to )?an? (?:firm )?order
  ^(?:that|this) will do (?:nicely|fine)
  take you up on (?:that|it|${OFFER})|^(?:approved|accepted|agreed) with
  ^(?:\w+ , )?go on (?:, )?then
`;
/** Neither of these is enough alone, but together they close a sale. */
const ASSENTS = phrases`
  works? (?:for me|fine|well|perfectly)|that works
  (?:looks?|sounds?|is|are|all) (?:\w+ )?(?:good|great|fine|fair|acceptable|perfect|right)
  happy with|^(?:perfect|fine|ok|okay|alright|all right|yes|very well)|(?:that|this|it) will do|can live with
  suits me|in order
  i am (?:\w+ )?(?:happy|satisfied|content|on board|sold)|no (?:changes|objections?|complaints|questions)
  just right|spot on
  fair enough|good enough|much better|more like it|you win
  ^(?:great|excellent|good|lovely|brilliant|sure|splendid|wonderful)(?= [-,.!])
`;
const ARRANGES = phrases`
  (?:send|email|forward|raise|issue) (?:(?:me|over|the|an|your|final) ){0,3}(?:invoice|bill|(?:payment|bank) (?:details|instructions))
  ${COMMAND}(?:(?:arrange|schedule|book) (?:the )?(?:delivery|shipment|shipping)|(?:charge|bill|invoice) (?:me|my|the|account|it)|ship|deliver|dispatch)
  ${COMMAND}(?:send|book|process|load|bring|confirm|order) (?:it|them|that|the order|the goods)|over to you
  look(?:ing)? forward to (?:the )?(?:delivery|receiving)
  \w+day (?:is fine|is good|works|suits)
  get (?:the ball rolling|(?:it|them|things) (?:moving|going|started|under way))
  (?:when|how soon) (?:can|will) (?:you deliver|it (?:be here|arrive))
  carry on|press on|set (?:it|that) up|see you (?:on )?\w+day
  (?:schedule|pencil|slot) (?:it|that|them|me)|let's get (?:going|started|on|moving)
`;
/** Outside a reply, "ship it" accepts nothing unless the mail speaks of an offer. */
const ANSWERS_OFFER = phrases`
  quoted?|quotation|offer|proposal|pro ?forma|deal|accept(?:ed|ance)?|approved?|agreed?|prices?|pricing
  go ahead|proceed
`;
const SETTLED_BUSINESS = phrases`
  ^re : (?:\w+ )?(?:delivery|catalog|catalogue|address|payment|shipment)|for confirming
  order (?:REF )?confirm\w+
`;
/** In the same sentence, before the cue. */
const SUSPENDS = phrases`
  if|unless|once|when|after|before|until|whether|not|never|might|may|would(?! like| love)|could(?! you)
  should i|how
`;
/** In the same sentence, after the cue. */
const QUALIFIES = phrases`
  if(?! possible| you (?:would|could)| i)|provided|as long as|only|once|after|subject to|unless|on condition
  assuming
  next (?:week|month)|later|(?:another|other|different) (?:supplier|vendor)|elsewhere|\?(?<!(?:you|when) .*)
`;
const AMENDS = phrases`
  except|apart from|other than
  but (?:\w+ ){0,2}(?:change|drop|remove|add|make|without|swap|only|halve|double|leave)
  (?:, not|instead of|rather than) PRICE|minus|(?:one|a|small) (?:change|tweak|adjustment|amendment)
  half (?:of )?the
  with (?:(?:the following|these|some|a few|N) )?(?:changes?|amendments?|swap)
`;
const DEFERS = phrases`
  (?:get|come) back to you|let you know|think (?:it over|about it)|sleep on it
  run (?:it|this|that) (?:past|by)|not (?:yet|this time)|not (?:\w+ )?(?:accept|approve|agree)
  (?:gone|going|go|ahead|went) with (?:another|a different|someone)|i will pass|no deal|decline
`;

export function agrees({ thread, body, all }: Mail): boolean {
  const mayAnswerOffer = thread.length > 0 && !anyHas([...thread, ...body], SETTLED_BUSINESS);
  if (!mayAnswerOffer && !anyHas([...thread, ...all], ANSWERS_OFFER)) return false;
  const namesPrices = body.some(({ goods }) => goods.some(({ prices }) => prices.length > 0));
  const says = (cue: RegExp): boolean => body.some((each) => saysOutright(each, cue));
  return (says(ACCEPTS) || (says(ASSENTS) && says(ARRANGES) && !namesPrices)) && !anyHas(body, DEFERS);
}

function saysOutright({ skeleton }: Statement, cue: RegExp): boolean {
  return findAll(skeleton, cue).some(({ start, end }) => {
    // In "it is not cheap, but I accept", what comes before the "but" is set aside.
    const clause = clauseAround(skeleton, start, end);
    const startsAfresh = /^(?:but|so|;)/.test(skeleton.slice(clause.start)) && !skeleton.startsWith("if");
    const before = skeleton.slice(startsAfresh ? clause.start : 0, end);
    return !has(before, SUSPENDS) && !has(skeleton.slice(end), QUALIFIES);
  });
}

/** The mail takes the quote, but not as it stands. */
export function amends(body: ReadonlyArray<Statement>): boolean {
  return anyHas(body, AMENDS);
}
