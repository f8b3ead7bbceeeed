/** Cues for asking, disputing and capping prices. See ../phrases.ts for the notation. */
import { anyOf, phrases } from "../phrases.ts";
import { ADVERBS, COMMAND } from "./grammar.ts";

const PRICING = anyOf`
  prices?|pricing|costs?|costing|rates?|quotes?|quotation|estimate|figures?|bid|pro ?forma|ballpark
`;
const QUALIFIER = anyOf`
  me|with|an?|your|the|some|current|best|wholesale|unit|per|case|bulk|itemi[sz]ed|updated|latest|total|firm
  exact|rough|formal|written|quick|detailed|delivered|today's|trade|all in|availability and
`;

const USUAL_PRICE = "(?:current|usual|list|standard|normal|regular|quoted|full) (?:price|rate)s?";

export const QUOTE = phrases`
  ${COMMAND}(?:quote|price|cost)(?=$| me| up| out| the| these| this| for| on| N| ITEM| it| them| :)|rfq
  how much
  (?:quote|quotation|price|pricing) (?:request|check|[ie]nquiry|only|question|needed|wanted)
  to be (?:priced|quoted)
  what … (?:${PRICING}|charge|charging|bill|total|damage|money|asking|per unit|pay|paying|looking at)
  (?:what|would|does|do|will)(?! you) … (?:cost|come to|come out|run me|set me back|go(?:ing)? for|work out)
  (?:${anyOf`
    send|give|provide|share|tell|know|need|like|want|get|request|requesting|have|for|check|email|about|after
    appreciate|invite|require|prepare|together|advise|see|comparing|gathering|collecting|where
  `}) (?:${QUALIFIER} ){0,4}(?:${PRICING}|numbers (?:for|on)|best total)(?! you| list| sheet| REF| number| reference)(?<!(?:thanks?|you) for [a-z ]{1,40})
  (?<=^|, )(?:${QUALIFIER} ){0,2}${PRICING} (?:for|on|of|please)|fill in
  put (?:a|your) prices? (?:against|on|next)
  do you (?:also |currently )?(?:carry|stock|sell|have|offer|do)(?! (?:an?|any|food|anything|snacks|drinks|other|free|credit|bulk|volume|net|delivery|to)(?! ITEM)(?![^ ]))
  (?:invit(?:es?|ing)|seek(?:s|ing)?|solicit(?:s|ing)?|needs|requires|wants|asks for|without) (?:${QUALIFIER} |priced ){0,4}(?:${PRICING}|bids|tenders|offers)(?! list| sheet)
  ${COMMAND}(?:price|cost|total|tot|add) (?:that|this|those|these|it|them) (?:up|out)|tender
  pro ?forma (?:required|needed|request)
  what you (?:get|want|ask|charge|are asking) for|(?:just|only) (?:the |a )?(?:prices?|quote)
  where are you on|(?:running|selling|going|priced) (?:at|for)(?=(?: \w+){0,3} \?)|price wise
  any chance you (?:stock|carry|have|do|sell)
`;

/** Goods being priced as a supposition. */
export const SUPPOSE = phrases`
  (?:if|if … and) (?:i|someone) (?:were to |was to |wanted to |did )?(?:order|ordered|buy|bought|take|took|placed?|commit(?:ted)?|went|go|wanted|needed)
  (?:suppose|supposing|(?<=^|let's |, )say|imagine) i(?: were to| \w+ed| took| bought)?|hypothetical(?:ly)?
  what if|draft(?! agreement| contract)
  (?:were|should) i (?:ever )?(?:to|want|decide)
`;

/** Goods of interest, which may be wanted priced or may only be examples. */
export const INTEREST = phrases`
  interested in|[ie]nquir(?:e|ing) about|looking (?:for|at|to \w+)|curious about
`;

/** Asks for figures, but is also what firm orders end with, so it counts only where nothing else does. */
export const PRICE_WORD = phrases`
  (?<!(?:with|at|agreed|for) (?:the |your |these |those )?)${PRICING}(?! list| sheet)|total|how much|come to
  availability|in stock|available|per unit|still PRICE
`;

export const ENQUIRY_SUBJECT = phrases`
  quote|quotation|rfq|pricing|prices?|[ie]nquiry|estimate|question|planning|draft
`;

/** Asks for a lower price. */
export const HAGGLE = phrases`
  (?:can|could|would|will|if|provided|as long as|that) (?:you|i) (?:\w+ ){0,4}?${anyOf`
    do|go|accept|take|offer|manage|get|consider|sell|make|give|agree|say|settle|hit|reach|stretch|honou?r|call
  `} … (?:PRICE|PERCENT|better|lower|cheaper|these prices|those prices|closer)
  (?:you|to|please|and)(?: \w+)? (?:match|beat|meet|sharpen|shave|knock|undercut)(?! (?:the|my|your) (?:\w+ )?(?:invoice|driver|minimum|demand|deadline|order))
  ^(?:match|beat|knock|shave|sharpen)|price match|(?:come|coming|move) (?:down|lower|closer)|go (?:any )?lower
  (?:bring|get|move|shade|round) (?:the |your )?(?:ITEM|price|it|that|them) to PRICE
  PERCENT (?:below|under|less)
  (?:if|can|could) you (?:can )?(?:live with|work with|accommodate|honou?r|agree to) (?:them|those|these|that|this|my)
  (?:revise|redo|rework) (?:your|the) (?:quote|quotation|offer|prices?|pricing|numbers)
  in line with (?:the )?market
  (?:bring|get|take) … (?:down|lower|into (?:line|\w+ range))(?! for| to the| to N)
  (?<!i )(?:make|call) (?:it|that) PRICE
  do (?:any |a \w+ )?better
  (?:lower|reduce|drop|cut|improve|revisit|reconsider|review|adjust|trim|rethink|move on|look again at) … (?:prices?|pricing|rates?|offer|PRICE)(?! list)
  (?:better|lower|sharper|improved|keener|loyalty|fairer|preferred|more (?:competitive|reasonable|realistic)) (?:\w+ )?(?:${PRICING}|offer|deal|numbers?)
  something (?:more reasonable|better|lower)|PERCENT (?:off|lower|discount|reduction|cut)|PRICE off
  (?:a|another) (?:\w+ )?(?:cut|reduction)|price (?:cut|reduction|adjustment)|negotiat(?:e|ing|ion)|negotiable
  (?:counter ?(?:offer|proposal)|(?<=^|my |i |will |to |me |a )counter)(?= :| is| at| with| \.|$)
  (?:how|what) about PRICE
  split (?:it|the difference)
  meet (?:me )?(?:in the middle|half ?way|at)
  (?:any|some|there) (?:flexibility|movement|room|give|leeway|scope)
  wiggle room|target(?:ing)?(?= PRICE| prices?| pricing| of| is| :)|my (?:\w+ )?(?:offer|proposal|ask)
  (?<!you (?:\w+ )?)proposed
  i (?:(?:can|could|would|am|will|like|to|prepared|willing) ){0,3}(?:propose|proposing|offer|offering|suggest)
  (?<!you )(?:like|need|want|hoping|looking|aiming|comfortable|happy|asking for) (?:(?!N|ITEM|my )\w+ ){0,4}PRICE
  (?:need|like|want|hoping|willing|prepared|afford|expect) to (?:be(?= :| at| around)|(?:be )?pay(?:ing)?(?! by| on| the| for| up))
  (?:would|does|is) PRICE … (?:work|possible|doable|acceptable|achievable|feasible)|(?:closer|nearer) to PRICE
  i (?:can|could|would|will) ${ADVERBS}(?:do|pay|go|stretch|manage|give you) (?:\w+ ){0,2}PRICE
  most i (?:can|could|will)
  (?:best|lowest) you (?:can|could)|that your best|get (?:into|close|near|there)|work with me on
  (?:what|anything|whatever) you (?:can|could) do (?:on|about)
  (?:serious|sensible|realistic|proper) (?:price|offer|quote)|(?:lines?|items?) … you can (?:agree|meet|match)
  (?<!N ITEM .*)PRICE -> PRICE
  need (?:\w+ ){0,3}(?:at|under|below|around|for) PRICE|(?:numbers|prices?|pricing) that works?
  (?:hop(?:e|ing)|wonder(?:ing)?|any (?:chance|way)|possible to) (?:(?!ITEM)\w+ ){0,8}PRICE
  get (?:anywhere|any) (?:near|closer?)
  (?:need|want|like|expect) (?:the )?(?:prices?|pricing|rates?) (?:along|closer|around|more|like|nearer|to be|in the)
  (?:to|my|i) bid(?: as follows| :| price| is| PRICE)
  (?:any|a|some) (?:\w+ )?(?:reduction|concession|relief|movement)
  (?:revise|redo|rework|reprice|requote|resubmit) … (?:quote|quotation|offer|prices?|rates)
  (?:proper|real|true|genuine) (?:wholesale|trade) (?:rates|prices|pricing)
  what i (?:can|could|will|am (?:able|prepared|willing) to) (?:pay|afford|offer|do)|see your way|sharper pencil
  what (?:can|could|will) you ${ADVERBS}do (?:for me )?(?:on|about)|requote|(?:over|above) my targets?
  come (?:back|up) (?:with|at|to|from) PRICE
  PRICE (?:\w+ ){0,3}(?:is|seems|would be|sounds) (?:\w+ )?(?:reasonable|fair|workable|my limit|where i)
  (?:anything|something|a (?:bit|little)|a few cents) (?:you (?:can|could) \w+ )?off(?! order| REF| (?:my|the) (?:order|list))
  ^(?:do|get to|come to) PRICE
  do what(?:ever)? you can (?:on|about|with) (?:the )?(?:prices?|pricing|cost)|try harder
  PRICE (?:\w+ ){0,2}(?:rather than|instead of|against|, not) your (?:N|PRICE)
  (?:earned|deserves?) (?:an? )?(?:\w+ )?(?:discount|rate|reduction)
  (?:put|move) me (?:on|onto|to) (?:your|a) (?:\w+ )?(?:rate|tier|pricing)
  see what you can do(?= [.,!]| and come)
`;

/** Haggling between trading partners, but a routine question in a first enquiry. */
export const DISCOUNT = phrases`discounts?|price breaks?|(?:volume|bulk) (?:pricing|rates?|deal)|rebate`;

/** Objects to a price without asking for another. */
export const GRUMBLE = phrases`
  (?:is|are|far|way) too much|nothing in it for me
  (?:too|bit|little|rather|quite|very|pretty|are|is|seems?|looks?) (?:too )?(?:high|steep|expensive|pricey|dear|rich)
  overpriced|(?:higher|more) than (?:i|what|my|the|other|typical|expected)|over the odds|on the high side
  (?:above|over) (?:\w+ )?(?:market|typical|wholesale|budget|what i)|cheaper|(?:dear|high|prici)(?:er|est)
  more expensive|uncompetitive
  unreasonable|outrageous|ridiculous|rip off|not competitive|undercuts?|no deal|retail prices
  margins? … (?:thin|tight|not|slim|squeezed)|(?:no|any|my) (?:margin|profit)
  not (?:\w+ ){0,3}(?:work|profit|afford|justify|leave me)
  unaffordable|(?:supermarket|shop|store|consumer) prices|an insult|daylight robbery|out of my reach
  (?:lose|losing|loses) (?:me )?money
`;

/** A limit on what the writer will pay, set without asking the seller to move. */
export const CEILING = phrases`
  ${anyOf`
    (?:no|not) (?:\w+ ){0,2}(?:more|higher) than|at most|at or (?:below|under)|up to|under|below|less than|max|maximum
    exceed(?:s|ing)?|cap|capped|ceiling|limit|above|over|more than|past|beyond
  `} (?:(?:of|at|is|price|unit|the|:) ){0,3}PRICE
  PRICE (?:[^ ]+ ){0,2}(?:or (?:less|lower|below|better|under|cheaper)|max|maximum|at most|tops)
  (?:<=|≤|<) PRICE
  and no (?:higher|more)|at or (?:below|under)|(?:no|not) (?:more|higher) than (?:the|these|those)
  not (?:to )?exceed (?:the|these|those)
  (?:max|maximum|ceiling|limit) prices?|price (?:caps?|limits?|ceilings?)
`;

/** Makes an order depend on a price. */
export const CONDITION = phrases`
  ${anyOf`
    (?<!know |ask |wonder |wondering )if|provided|providing|as long as|so long as|on condition|assuming
    subject to|contingent|conditional|unless|where|wherever|should you
  `} (?:[^ ]+ ){0,10}?(?:PRICE|PERCENT|prices?|pricing|rates?|match|meet|discount|numbers|figures?)
  PRICE … and (?:i will|you (?:can|may|have)|it is|put|send|ship)|^at (?:PRICE|that price|those prices)
  (?:match|meet|beat) … and (?:i will|you (?:can|may|have))|(?:above|over) (?:that|those|these|this)
  only at (?:PRICE|that|those|these|this)|at (?:that|those|these|this) (?:figure|price|prices) only
  anything higher
  (?:good|valid|stands|holds|firm|purchase|order) (?:only )?at (?:that|those|these|this|my) (?:\w+ )?(?:prices?|figures?|rates?)
  (?:whichever|any|every|each|the) (?:rows?|lines?|items?|ones?) (?:that |where )?you (?:can )?(?:agree|accept|meet|match)
  (?:knock|bring|get|come|drop|make|do) … PRICE … and i (?:am|will)
  (?:agree|say yes) to (?:that|this|it|those|PRICE) and
  (?:on|at) (?:that|those|these) (?:prices?|terms|figures|numbers) (?:, )?(?:and )?only|meet me (?:there|at)
  (?:lower|knock|bring|get|drop|cut|make|do|meet|agree|say yes)(?: [^ ]+){0,7} and (?:i am|i will|this|it is|you)(?<=(?:PRICE|yes) .*)
  make it N and i will|or no (?:deal|order|sale)|take it or leave it
`;

/** Makes an order depend on a price only in a mail that haggles. */
export const IF_AGREED = phrases`
  if you (?:can )?(?:agree|accept|approve|do (?:that|this|it)|are (?:happy|ok|okay|agreeable|willing))
  if you can(?= ,)|should you (?:agree|accept)
  if (?:that|this|these|those|it) (?:works?|suits?|(?:is|are) (?:\w+able|ok|okay|fine))
  if (?:so|yes|agreed|acceptable)
  at (?:that|those|these|this|my) (?:\w+ )?(?:price|prices|rate|rates|figure|level)|on those terms
  if you can (?:live|work) with
  (?:if not|if you could not|otherwise) … (?:no (?:order|deal)|leave|cancel|do not|pass|skip|forget|elsewhere|nothing|hold)
`;

export const UNCONDITIONAL = phrases`
  either way|regardless|whichever way|whatever (?:you|your|the (?:answer|price|outcome)|happens)
  in any (?:case|event)|even if|order stands|not a condition
  not (?:affect|depend|conditional|contingent)|anyway|(?:yes or no|discount or not)
  (?:if not|otherwise) … ${USUAL_PRICE}|${USUAL_PRICE} (?:if not|otherwise|is fine)|(?:goes|go) ahead whatever
  (?:that|this|order) is (?:definite|firm|settled|confirmed)(?! (?:only|if|at (?:that|those|these)))
  if need be|if i (?:must|have to)
`;

/** Shows that a bid is meant to close the sale. */
export const BINDING = phrases`
  (?<!(?:not|no|non|before|without|nothing) (?:\w+ ){0,3})${anyOf`
    binding|(?:real|firm|definite) (?:commitment|offer|bid)|(?:is|are|as|it|them) (?:sold|yours|ordered|a sale)
    without (?:asking|checking|coming back|further|waiting|another)|i am committed
    you have (?:got )?(?:sold|a sale|a deal|an order|my order)|done deal
    (?:my|full) (?:authority|authori[sz]ation|permission|go ahead)|(?:this|it|that) (?:\w+ )?is (?:my|an?) (?:\w+ )?order
  `}
  no (?:sale|order) (?:otherwise|above)
  no (?:need to (?:ask|check|confirm|come back|reply)|further (?:sign off|approval|confirmation))
`;

/** A price in such a sentence is one that the writer could get elsewhere, or thinks fair. */
export const BENCHMARK = phrases`
  competitor|competing|rival
  (?:another|other|second|current|previous|old) (?:supplier|vendor|distributor|wholesaler)s?
  elsewhere|typical(?:ly)?|usually|market|going rate|fair|used to
  (?:offer(?:s|ed|ing)?|quot(?:ed|ing)|sells?) me
  (?:offer|quote) from|i (?:can )?(?:get|buy|pay)|target|need|budget|(?:have|got) to (?:get|be|buy|pay)
  be paying
`;

export const SHELF_PRICE = phrases`
  i (?:\w+ )?(?:sell|charge|retail|vend)|retails?|could not (?:ask|charge|sell)|shelf price
  (?:vend|selling) price|(?:caps?|capped|vends?) (?:\w+ ){0,3}(?:at|for) PRICE
`;

export const LESS = phrases`
  lower|lowest|reduc(?:e|ed|tions?)|cheaper|down|trim|shave|ease|soften
  (?:PERCENT|PRICE|cents|bit|little) (?:off|below|under)
  sharper|keener|break|concession|tier|rethink
`;

export const BARGAINING = phrases`
  PERCENT|lower|cheaper|better|keen\w+|sharp\w*|pencil|competitive|margins?|revised?|market|elsewhere
  competitors?
  in exchange|in return|loyal(?:ty)?|walk away|counter|your (?:\w+ )?(?:list|prices?|pricing|rates?)|too much
  afford|volume|try again|another (?:go|look|try)|bids?|my (?:business|account|custom)|discount|improve\w*
`;

export const ACROSS_THE_RANGE = phrases`
  across (?:the|your|all)|everything|all (?:of )?(?:your )?(?:items|products|prices)|overall|whole \w+
  (?:lower|better) offer|the total|future orders
`;

/** Talk of getting prices, as opposed to prices already given. */
export const GATHERS_PRICES = phrases`
  (?<!(?:your|the|as|you|per|please|and|that|this) (?:\w+ )?)(?:quotes?|quotations?|estimates?|pro ?forma|bids)
  (?:collecting|gathering|inviting|seeking) (?:offers|prices)|tender|costing|priced
  (?:other|another|current|N) (?:vendors?|suppliers?|people|wholesalers?) before|shopping around
  (?:price|cost) (?:check|request|comparison)|your (?:\w+ )?(?:prices?|cost) (?:on|for|against)|compar(?:e|ing)
`;
