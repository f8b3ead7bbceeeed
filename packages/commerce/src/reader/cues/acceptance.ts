/** Cues for taking the last quote. See ../phrases.ts for the notation. */
import { anyOf, phrases } from "../phrases.ts";
import { COMMAND } from "./grammar.ts";

const OFFER = anyOf`
  (?:(?:your|the|this|that|these|those|my|last|latest|revised|final|updated|new|full|whole|counter) ){0,4}${anyOf`
    quote|quotation|offer|counteroffer|proposal|pro ?forma|terms|prices?|pricing|deal|order|estimate|REF|PRICE|lot
  `}|it|that|this|them|everything|all of (?:it|that|them|those)
`;
const ENDS = String.raw`(?= [-.,!;:]|$| and| as| at| please| in full| on (?:that|those|the|all|\w+day)| exactly| then| now| today)`;
const WILLING = "(?:i|and|(?:happy|pleased|glad|delighted|like|going|ready|decided|want|writing|have) to)";

export const ACCEPTS = phrases`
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
export const ASSENTS = phrases`
  works? (?:for me|fine|well|perfectly)|that works
  (?:looks?|sounds?|is|are|all) (?:\w+ )?(?:good|great|fine|fair|acceptable|perfect|right)
  happy with|^(?:perfect|fine|ok|okay|alright|all right|yes|very well)|(?:that|this|it) will do|can live with
  suits me|in order
  i am (?:\w+ )?(?:happy|satisfied|content|on board|sold)|no (?:changes|objections?|complaints|questions)
  just right|spot on
  fair enough|good enough|much better|more like it|you win
  ^(?:great|excellent|good|lovely|brilliant|sure|splendid|wonderful)(?= [-,.!])
`;

export const ARRANGES = phrases`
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

export const AMENDS = phrases`
  except|apart from|other than
  but (?:\w+ ){0,2}(?:change|drop|remove|add|make|without|swap|only|halve|double|leave)
  (?:, not|instead of|rather than) PRICE|minus|(?:one|a|small) (?:change|tweak|adjustment|amendment)
  half (?:of )?the
  with (?:(?:the following|these|some|a few|N) )?(?:changes?|amendments?|swap)
`;

export const DEFERS = phrases`
  (?:get|come) back to you|let you know|think (?:it over|about it)|sleep on it
  run (?:it|this|that) (?:past|by)|not (?:yet|this time)|not (?:\w+ )?(?:accept|approve|agree)
  (?:gone|going|go|ahead|went) with (?:another|a different|someone)|i will pass|no deal|decline
`;
