/** Cues for what the writer means to do about the goods that follow. See phrases.ts for the notation. */
import { phrases } from "./phrases.ts";

const SHIP = "(?:ship|send|deliver|supply|dispatch|bring|provide)";
const BUY =
  "(?:order|reorder|re order|buy|purchase|take|get|have|add|book|restock|request|try|grab|do|start with|go with|go for)";
const FILLER =
  "(?:me|over|out|along|just|only|another|also|about|around|some|more|with|of|the|my|your|a|an|half|usual|same|additional|extra|cans?|bottles?|bags?|cases?|ct|now|today|asap|immediately|is|are|on|in)";
/** Tells "send 48 Twix" from "send the invoice for 48 Twix". */
const GOODS_NEXT = `(?=(?: ${FILLER}){0,5}(?: (?:N|ITEM|following|these|those|below|above|items|goods|products|everything|it|them|as|:)(?![^ ])|$))`;
const COMMAND =
  "(?<=^|(?:please|just|then|and|also|now|so|but|you|do|ahead to|as to|free to|PRICE|[-,:;)]) )";
const I = "i (?:(?:also|now|do|just|really|urgently|only|am|would|will|hereby|still|therefore) ){0,3}";
const WISH = `(?:${I}(?:like|love|want|wish|need|going|ready|have decided|writing|happy|pleased)|(?<=^|and )(?:would like|want|need))`;
const AN_ORDER =
  "(?:(?:a|an|the|my|this|another|following|new|fresh|first|next|initial|opening|trial|firm|small|bulk|urgent|restock|purchase|weekly|revised|updated|final|formal|official|wholesale|second|follow up) ){1,4}(?:order|reorder|restock|po)";
const PRICING = "(?:prices?|pricing|costs?|rates?|quotes?|quotation|estimate|figures|numbers|bid|pro ?forma)";

export const ORDER = phrases`
  ${COMMAND}(?:${SHIP}|add|order|reorder|book|reserve|include|throw in|get me|give me|restock|enter|process|need)${GOODS_NEXT}
  ${COMMAND}${SHIP} (?:to|by|on) … (?::|the following)
  ${WISH} to ${BUY}${GOODS_NEXT}|${WISH}(?<!going|ready|writing|happy)${GOODS_NEXT}|${WISH} to (?:order|buy|purchase)
  (?:i will|let's|let me|(?:can|could|may) i)(?: (?:also|just|now|please|go ahead and))? ${BUY}${GOODS_NEXT}
  i (?:am )?(?:now |hereby |also )?(?:ordering|reordering|buying|purchasing|booking|taking|confirming|requesting|order|confirm)${GOODS_NEXT}
  (?:place|placing|submit|submitting|put in|enter|process|fulfill?|fill|book|confirm|confirming|finali[sz]e|arrange|prepare|accept) ${AN_ORDER}
  (?:place|placing|process|fulfill?|book|booking|confirming) (?:this|these|the following|order)
  (?:proceed|proceeding|go ahead|going ahead|move ahead|move forward|get started) with|i accept|(?:put|sign) me (?:down|up) for|set me up with
  (?:here|below|this|following|attached) (?:is|are) my (?:\\w+ ){0,2}(?:order|reorder|po)|what i (?:do |would )?(?:need|want|like)(?! to| from you)
  (?:treat|consider|take) (?:this|it|that) … (?:order|ordered|po|REF)|this is (?:a|an|my) (?:firm |binding |new )?order|order stands
  ^(?:(?:my|new|firm|final|purchase|revised|updated|restock|confirmed) ){0,2}(?:order|reorder|po)(?: (?:details|request|items|summary|list|REF|N))?(?= :|$| -)
  ^(?:ordering|reordering)|items? (?:to (?:order|ship)|needed|required)|${COMMAND}arrange (?:delivery|shipment) of
  (?<=N ITEM (?:, )?)please(?= [.!]|$)|${COMMAND}replace (?:it|that|them|this) with
`;

/** Changes a line given earlier in the same mail. */
export const REVISE = phrases`
  make (?:that|it|the|those)|(?:change|increase|reduce|bump|raise|lower|up|cut|update) (?:that|it|the)(?! price)|correction|i meant|should (?:be|read)
`;

export const QUOTE = phrases`
  (?<!(?:your|the|that|this|last|latest|per|revised) )(?:quote|quotation)(?! (?:REF|N|had|was))|rfq|how much|going for|to be priced|price (?:up|out|check)
  what … (?:cost|costs|charge|prices?|pricing|rates?|bill|total|come to|run me|per unit)|(?:would|does|do|will) … (?:cost|come to)
  (?:send|give|provide|share|tell|know|need|like|want|get|request|requesting|have|for|check|email|about) (?:me )?(?:(?:with|a|an|your|the|some|current|best|wholesale|unit|per|case|bulk|itemi[sz]ed|updated|latest|total|firm|exact) ){0,4}${PRICING}(?! (?:you|list|sheet))(?<!(?:thanks?|you) for [a-z ]{1,40})
  (?<=^|, )(?:(?:unit|current|best|case) )?${PRICING} (?:for|on|of|wanted|needed|request|inquiry|enquiry|please)|(?:please|you) price
  do you (?:also )?(?:carry|stock|sell|have|offer)|interested in|(?:inquir|enquir)(?:e|ing) about|looking (?:for|to (?:source|stock))|fill in
`;

/** Asks for figures, but is also what firm orders end with; it counts only where nothing else does. */
export const CHECK = phrases`
  (?:confirm|check|verify|advise|know) … (?:${PRICING}|availability|total|stock)|in stock \\?|available \\?|${PRICING} \\?
`;

export const HAGGLE = phrases`
  (?:can|could|would|will|if) you (?:\\w+ ){0,3}?(?:do|go|accept|take|offer|manage|get|consider|sell|make it|give me|agree) … (?:PRICE|PERCENT|better|lower)
  (?:can|could|would|will|if|to|please) (?:you )?(?:\\w+ )?(?:match|beat|meet|sharpen|shave|knock)(?! the (?:invoice|driver))|price match
  (?:come|bring|get|go) … (?:down|lower)(?! for)|(?:lower|reduce|drop|cut|improve|revisit|reconsider) (?:on )?(?:the|your|that|those|these) … (?:${PRICING}|offer|PRICE)
  (?:better|lower|sharper|reduced|improved|keener|loyalty|more competitive) (?:\\w+ )?(?:${PRICING}|offer|deal)|do (?:any )?better
  discounts?|price (?:break|cut|reduction)|PERCENT off|(?:a|another) (?:\\w+ )?(?:cut|reduction)|negotiat(?:e|ing)|counter(?: ?offer| proposal)?(?= :| is| at| with|$)
  (?:how|what) about PRICE|split (?:it|the difference)|meet (?:me )?(?:in the middle|halfway|at)|(?:any|some) (?:flexibility|movement|room)|wiggle room
  (?:too|bit|little|rather) (?:high|steep|expensive|much|pricey)|overpriced|target (?:prices?|pricing|of|is)|i (?:\\w+ ){0,3}(?:propose|offer|targeting)|my (?:offer|proposal)
  (?:like|need|want|hoping|looking|aiming) (?:\\w+ ){0,4}PRICE|(?:need|like|want|hoping|willing|prepared) to (?:be )?pay(?:ing)?(?! (?:by|on|the|for))|(?:would|does) PRICE … work|closer to PRICE
  i (?:can|could) (?:only )?(?:do|pay|go to) … PRICE|most i (?:can|could|will) pay
`;

/** Goods that were bought, sold, offered or counted. */
export const REPORT = phrases`
  ordered(?! :)|bought|purchased|placed|received|arrived|came|delivered(?= N| ITEM| only)|shipped(?= N| ITEM)|sent|got(?! to)|paid|charged|billed|bills|invoiced
  sold|sell|sells|selling|sales|move(?= N| about| roughly| around)|go through|went through|inventory(?= :| is| levels?)|stock (?:levels?|count|report)|current (?:stock|inventory)|on hand|in (?:storage|the back)
  i (?:still |only |currently |already |now )*(?:have|had|hold)(?! decided| to| reviewed)|(?<!me )down to(?= N| my)|out of|low on|left(?! (?:it|those))|remaining
  you (?:\\w+ ){0,2}(?:quoted|offered|confirmed|acknowledged|said|mentioned|listed|promised)|your (?:\\w+ )?(?:quote|offer|list|invoice) (?:\\w+ )?(?:was|had|shows|lists|says|of)
  (?:last|previous|earlier|original|existing|pending|outstanding|recent) (?:week's |month's )?(?:order|delivery|shipment)|(?<!place |placing |confirm )my order (?:for|of)
  (?:this|that|it|which) (?:was|covers|covered|included|contained)|was for|for (?:your )?(?:reference|records)|reminder|recap|waiting (?:for|on)|where (?:is|are)|missing|normally|usually
  competitor|(?:another|other) (?:supplier|vendor|distributor|wholesaler)s?|owe|payment (?:for|of|covers)
`;

export const REFUSE = phrases`
  (?:not|never|no longer|no need to|stop) (?:(?:yet|to|going|ready|be|you|want|like|actually|currently|able|afford) ){0,3}(?:${SHIP}|${BUY}|include|want|need|ordering|sending|buying|place|placing|reserve|process|proceed|accept)
  no(?= (?:more |need for )?ITEM)|not(?= (?:the )?(?:N|ITEM))|skip|omit|exclude|except|without(?= N| ITEM| the)|leave (?:off|out)|instead of|rather than|in place of
  (?:drop|remove|scratch|strike|forget|hold)(?= (?:about )?(?:the )?(?:N|ITEM))|cancel|cancelling|canceling|withdraw|void|pass on|hold off|decline|return|refund|credit(?= me| the| N)
`;

/** Anywhere in a clause, these turn an order into talk about one. */
export const LATER = phrases`
  might|may (?:want|need|order|buy|add|take|be)|maybe|perhaps|possibly|probably|likely|potential(?:ly)?|tentative(?:ly)?|eventually|later(?! than| today)|at some point|someday
  i (?:\\w+ ){0,2}(?:expect|anticipate|plan|planning|intend|hope|hoping|considering|thinking|thought|toying|estimate|forecast)|you (?:can|could) expect|planned|projected
  i (?:would|could)(?! (?:also |now |just |really |still )?(?:like|love|appreciate|be grateful|not))|in (?:the )?future|future orders?|going forward|next (?:month|quarter|year|time)|down the (?:road|line)
  (?:once|when|after|until|before) (?:i|my|the|that|this|you (?:confirm|send|reply))|if (?:this|that|it|all|things|sales|they|the (?:trial|first|quality))(?! is (?:possible|ok|okay|in stock|available|PRICE))(?: \\w+){0,3} (?:goes?|sells?|works? out|picks?|holds?|arrives?)
  assuming (?:that|this|all)|(?:per|a|every|each) (?:week|month)|every N (?:days|weeks)|i will (?:then )?(?:place|be ordering|be placing)(?! … (?:now|today))|will (?:want|need) … (?:soon|next)|should i|whether
`;

/** Like LATER, but the goods are being priced. */
export const SUPPOSE = phrases`
  if i (?:were to |was to |wanted to |did )?(?:order|ordered|buy|bought|take|took|placed?|committed|commit)|suppose|supposing|hypothetical(?:ly)?|what if|say i|draft
`;

/** Withdraws the whole mail's commitment. */
export const VETO = phrases`
  (?:is|am) not (?:yet )?(?:(?:a|an|firm|purchase|binding|placing|confirmed) ){1,4}(?:order|commitment)|not an order|not ordering|no commitment|non binding|not oblige|no obligation
  (?:do not|not to) (?:${SHIP}|process|book|reserve|charge|place|proceed|act)(?: (?:or|and) \\w+)?(?: (?:anything|this|it|these|them|any of \\w+|the order|on this))?(?= yet| until| before| for now| just| [.!,-]|$)
  (?:ship|send) nothing|(?:quote|pricing|information|planning|budgeting|estimate)(?: purposes| request)? only|(?:only|just) (?:a|an|asking for a) (?:quote|estimate|enquiry|inquiry|draft)
  wait for my|(?:pending|subject to|await) my|before i (?:\\w+ )?(?:commit|decide|order|confirm|place|finali[sz]e|proceed)|i will (?:then )?(?:decide|confirm (?:the|my) order)|hold off(?! on (?:the )?(?:N|ITEM))
  (?:ignore|disregard|scratch|forget) (?:that|this|all|the above|the order above)(?= [-.,!]|$| order| of that)|never ?mind
`;

/** Makes an order depend on a price. */
export const CONDITION = phrases`
  (?:if|provided|providing|as long as|so long as|on condition|assuming|subject to|contingent|conditional|unless|where) (?:[^ ]+ ){0,10}?(?:PRICE|PERCENT|prices?|pricing|rates?|match|meet|discount)
  (?:no more than|not more than|no higher than|at most|at or below|up to|under|below|less than|max|maximum|not (?:to )?exceed(?:ing)?|cap|capped|ceiling|limit|not pay more than|above|over) (?:(?:of|at|is|price|unit|:) ){0,3}PRICE
  PRICE (?:[^ ]+ ){0,2}(?:or (?:less|lower|below|better|under)|max|maximum|at most|tops)|(?:<=|≤|<) PRICE|PRICE … and i will|(?:above|at) (?:that|those|these|this) (?:figure|price|prices) only
  if (?:you (?:can )?(?:agree|accept|do (?:that|this|it))|(?:that|this) (?:works|is acceptable)|so|agreed|acceptable)
`;

export const UNCONDITIONAL = phrases`either way|regardless|whichever|whatever you|in any case|even if|order stands|not a condition`;

export const DOUBT = phrases`
  not (?:sure|remember|recall|decide|decided|certain) … (?:which|whether|if|how many|what)|undecided|tbd|tbc|to be (?:confirmed|decided|determined)
`;
