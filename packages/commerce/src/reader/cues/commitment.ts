/** Cues for whether the writer is buying the goods that follow. See ../phrases.ts for the notation. */
import { anyOf, phrases } from "../phrases.ts";
import { ADVERBS, COMMAND } from "./grammar.ts";

/** What a buyer asks a seller to do with goods. */
export const SUPPLY = anyOf`
  (?:re)?ship|send(?:ing)?|deliver|supply|furnish|dispatch|despatch|bring|provide|add(?:ing)?|include
  (?:re ?)?order|book
  reserve
  restock|replenish|enter|process|fulfill?|put|pop|load|pack|throw|toss|chuck|stick|tack|slip|squeeze|rush
  drop (?:off|by|round)|(?:get|give|sell|do|bill|invoice) me(?: for)?|let me have|top (?:me )?up|get|arrange
  (?:put|sign|mark|count) me (?:down|up|in) for|count on me for
  (?:set|fix|hook|sort) me (?:up|out) with|expedite
  (?:arrange|schedule) (?:for|(?:an? |the )?(?:delivery|shipment) of)|make up|need|want
`;
export const BUY = anyOf`
  (?:re ?)?order|buy|purchase|take|get|have|add|book|restock|replenish|request|try|trial|grab|do|receive
  secure
  (?:start|begin|go|stick|restock|open)(?: off| out)? (?:with|for)|pick up|stock up on|commit to|bring in
  trouble you for|ask (?:you )?for|double up (?:on|with)|lock in|top up(?: with)?|keep it to|confirm
`;
const FILLER = anyOf`
  me|over|out|along|just|only|another|also|about|around|some|more|with|of|the|my|your|a|an|half|usual|same
  additional|extra|further|few|cans?|bottles?|bags?|cases?|ct|now|today|asap|immediately|is|are|on|in|up|off
  for|across|round|through|total|exactly|PRICE worth|those|regular|standard|first|initial|trial|batch|both
`;
const COUNT = `N(?= ${anyOf`
  ITEM|x|of|ct|more|each|extra|additional|full|cases?|box(?:es)?|units?|cans?|bottles?|bags?|bars?|packs?
  pcs|pieces|cartons?|pallets?|[-(.,!?;]|to|or|right|now|today|at|please|and|on|this|instead|for|if
`}(?![^ ])|$)`;
const LIST =
  "(?:following|these|those(?! N)|below|above|items|goods|products|everything(?! you)|(?:it|them)(?! back| once)|as follows|this :|:)";
/** Tells "send 48 Twix" from "send the invoice for 48 Twix". */
const GOODS_NEXT = `(?=(?: ${FILLER}){0,6}(?: (?:${COUNT}|ITEM|${LIST})(?![^ ])|$))`;
const I = `i ${ADVERBS}(?:(?:am|would|will) ${ADVERBS})?`;
const NEED = anyOf`
  ${I}(?:like|love|want|wish|need|require)|i (?:am|could) ${ADVERBS}(?:after|use|do with|in need of)
  (?<=^|(?:and|also|[-,]) )(?:would like|want|need)|(?:machine|site|shop|office) (?:needs|could use)
`;
const INTEND = anyOf`
  (?:${NEED}|${I}(?:going|ready|have decided|decided|writing|reaching out|happy|pleased|excited|good)) to
  i am (?:prepared|willing) to(?= \w+ (?:today|now))|i will|let's|let me|(?:can|could|may) i|time to
`;
const AN_ORDER = `(?:${anyOf`
  an?|the|my|this|another|following|new|fresh|first|next|initial|opening|trial|firm|small|smaller|bulk|urgent
  restock(?:ing)?|purchase|weekly|revised|updated|final|formal|official|wholesale|second|follow up|additional
  quick|larger|emergency|test|usual|regular|standard|same|repeat|replacement|confirmed|binding|starter|modest
  week's|month's|today's|corrected|adjusted|reduced|complete|full
`} ){1,4}(?:order|reorder|restock|po|top up|refill)`;

export const ORDER = phrases`
  ${COMMAND}${SUPPLY}${GOODS_NEXT}|${NEED}${GOODS_NEXT}
  ${COMMAND}(?:(?:ship|deliver|supply)(?! to| it| them)|send(?= PRICE worth))
  ${INTEND} ${ADVERBS}(?:go ahead and )?(?:${BUY}${GOODS_NEXT}|order|reorder|buy|purchase)
  (?:i (?:am )?${ADVERBS}|^)(?:(?:re)?ordering|buying|purchasing|booking|taking|adding|requesting)${GOODS_NEXT}
  (?<=^|(?:and|so|,) )i ${ADVERBS}(?:order|(?:am )?(?:going with|committing to)|have (?:settled|decided) on)${GOODS_NEXT}
  (?:plac(?:e|ing)|submit(?:ting)?|put(?:ting)? (?:in|through|together)|enter|process|fulfill?|fill) ${AN_ORDER}
  (?:book|finali[sz]e|arrange|prepare|raise|make|accept|repeat|duplicate|${COMMAND}(?:send|ship)) ${AN_ORDER}
  (?:${NEED}|${INTEND} have) ${AN_ORDER}
  (?:plac(?:e|ing)|process|book(?:ing)?) (?:this|these|the following|order)
  ${COMMAND}go ahead(?= and (?:ship|send|process|book|deliver))
  (?:proceed(?:ing)?|go(?:ing)? ahead|mov(?:e|ing) (?:ahead|forward)|get started|kick (?:things )?off) with(?! another| a different| someone)
  (?:what|all) i ${ADVERBS}(?:would |will |am )?(?:need|want|like|after|ordering)(?! to| from you| today)
  (?:treat|consider|take|count|accept) (?:this|it|that|these|them) … (?:order|ordered|po|REF)|order stands
  you have (?:got )?(?:an|my|the) order for|i can (?:commit|go) (?:right )?(?:now|today) to
  ${COMMAND}send (?:me )?(?:\w+ ){0,3}(?:more|some)(?= [.?!,]|$)
  ${COMMAND}replace (?:it|that|them|this) with|yes to(?= (?:the )?(?:N|ITEM))|please(?= [-:] N ITEM)
  i (?:will )?(?:accept|take) (?:your|the) (?:\w+ )?(?:offer|quote) (?:of|for|on)|i accept${GOODS_NEXT}
  (?<=ITEM (?:\w+ ){0,2})(?:(?:should|will) (?:do|cover|be enough|suffice)|to be (?:shipped|delivered|sent))
  (?<=N ITEM )(?:it is|for me|this (?:time|week))(?= [.,!;]|$)
  (?:can|could) (?=N ITEM … (?:go|be added|be sent|come))N
  (?:^|, )(?:just|only)(?= N ITEM(?: (?:and|,) N ITEM)*(?: ,)? (?:thanks|please|for now|this))
  ${COMMAND}(?:send|ship|put together) (?:me )?(?:an?|the|my|some|whatever) (?:\w+ )?(?:usual|same|assortment|selection|mix)
  i am (?:committed|good|in|down) (?:to|for)${GOODS_NEXT}
  (?:is|are) (?:a|my) (?:firm|binding) (?:order|purchase)
  consider(?= (?:the )?N ITEM (?:\w+ )?(?:sold|ordered|bought|booked))
  i am committed to (?:each|every|all|these|those)
  (?:this time|today|this week|for now)(?: ,)? it (?:is|will be)(?= (?:just |only )?N ITEM)
  (?:good|ready|ok|okay|cleared?|approved|free) to (?:ship|go|send)(?= :)
  (?:this|it|that) (?:email |mail |message )?(?:is|becomes|counts as|serves as) ${AN_ORDER} for(?= N ITEM)
  (?:open|start|create|raise|enter|book|write up|set up|make|do) an? (?:new|fresh|separate|second) (?:order|N|ticket)(?= (?:for|of|with) N ITEM|(?: \w+){0,4} :)
  (?<=ITEM )(?:would|will|should) (?:set me up|see me (?:through|right)|keep me going|be (?:great|perfect|ideal|lovely))(?!.* if)
  i am a buyer (?:for|of)${GOODS_NEXT}
`;

/** Names an order without asking for it: the same words head a new order and a recap of an old one. */
export const ORDER_HEADING = phrases`
  (?:here|below|this|following|attached) (?:is|are) (?:${AN_ORDER}|(?:the|my) (?:\w+ )?(?:list|quantities))
  ^(?!.{0,12}(?:as order|withdraw|last|previous|earlier|original|existing|pending|outstanding|recent|old|late|cancel|your))(?:\w+ ){0,2}${anyOf`
    order|reorder|restock|po
  `}(?: (?:details|request|items|summary|list|lines|REF))?(?= :|$| -| \()
  (?:items?|products?|quantities) (?:to (?:order|ship)|needed|required|requested)|^(?:re)?ordering(?= :| for)
  (?:i am |i |^|to )confirm(?:ing)? (?:${AN_ORDER}|this|the following)
  (?:order|list) is(?= as follows| :| N| for)
  (?:new|next|fresh|week's|today's) order(?= (?:\w+ )?[-:(]|$| is)
  ^(?:needed|wanted|to order|to ship|(?:final|revised|new) (?:list|quantities))(?= :|$)
  (?:here|below|this) is REF|for fulfill?ment
  (?:my|the|this) (?:\w+ )?order (?:\w+ ){0,8}(?:is|are) (?:\w+ ){0,2}(?:below|as follows)|for processing
  ^order for (?!N)(?:\w+ ){1,6}:
`;

/** Changes a line given earlier in the same mail. */
export const REVISE = phrases`
  (?<!not )make (?:that|it|the|those)(?! case| point| most| PRICE| work| numbers| margins?| payment| invoice)
  correction|i meant
  typo
  (?:change|increase|reduce|bump|raise|up|cut|update|double) (?:that|it|the)(?! price)
  should (?:be|read|say)(?= N)
`;
export const SECOND_THOUGHTS = phrases`
  actually|sorry|oops|wait|hang on|hold on|come to think|on (?:second thoughts?|reflection)|scratch that
  p \.? ?s|ps|edit|update|, not N
  (?:instead of|rather than) (?:the )?N|correction
`;

const PAST_TENSE = anyOf`
  (?!need|proceed|exceed|decided|settled|interested|pleased|excited)[a-z]{2,}ed|bought|sent|got|paid|sold|had
  took|went|came|said|told|found|saw|thought|gave|made|ran|brought|kept|lost|spent
`;

/** Goods that were bought, sold, offered or counted. */
export const REPORT = phrases`
  (?:i|you|they|he|she|it|that|which|driver|rep|week) (?:(?:have|has|had) )?${ADVERBS}${PAST_TENSE}
  (?<=ITEM (?:\w+ly )?)(?!delivered|shipped|added|needed|required|wanted|sent|priced|quoted|included)${PAST_TENSE}
  (?:the|my) (?:last|previous) (?=N ITEM)N|(?<=\w )(?:sent|placed) (?:the|an|my) order
  REF(?= (?:\w+ ){0,3}\( N ITEM)
  ordered(?! :)|bought|purchased|received|arrived|came
  (?:delivered|shipped|sent|got)(?= (?:the |only )?(?:N|ITEM))
  paid|charged|billed|bills|invoiced|was|were|sold|sells?|selling|sellers?|sales|performance|movers?
  (?:move|moving|go(?:ing)? through|shift|count|counted|use)(?= (?:about |roughly |around |only )?N)
  inventory(?= :|$| is| levels?| status)|stock (?:levels?|count|report|status)|current (?:stock|inventory)
  on hand|in (?:storage|the back)|(?<!me )down to(?= N| my)
  out of(?= ITEM| stock| (?:the|my|both|those|them|everything)(?! reach| range| budget))|low on|remaining
  (?<!not )left(?! it| those)
  (?:i|machine|slot) ${ADVERBS}(?:have|has|holds?|carry|stock)(?: got)?(?=(?: \w+)? (?:N|ITEM|plenty|enough|:))
  there (?:is|are)|says|shows|lists|has(?= N)|your (?:\w+ )?(?:quote|offer|list|invoice) (?:of|for)
  (?:last|previous|earlier|original|existing|pending|outstanding|recent) (?:\w+'s )?(?:order|delivery|shipment)
  last (?:time|week|month)|(?:\w+'s|same) order(?= \(| of| for)
  my order(?= … (?:for|of|from))(?!.* (?:below|follows|:)(?: \.)?$)|further to
  order REF|covers|for (?:your )?(?:reference|records)
  reminder|recap|waiting (?:for|on)|where (?:is|are)(?! you)|missing|normally|usually|typically|owe|regarding
  competitor|(?:another|other) (?:supplier|vendor|distributor|wholesaler)s?|payment (?:for|of)
  all (?:present|counted|accounted|here|correct)|(?:is|are) (?:here|in the machine|on the shelf)|sitting
  unsold|receipt of
  (?:thanks?|thank you)(?: \w+){0,2} for|(?:status|update|news|eta) (?:of|on|for)|${COMMAND}note
  my (?:usual|normal|regular|standard) (?:order )?is
`;

export const ORDER_SUBJECT = phrases`
  (?:re)?order|restock(?:ing)?|replenishment|po|purchase|top up|refill|please|stock request|requisition
  top me up|fill
`;

/** Arrangements that only a real order needs. */
export const FULFILMENT = phrases`
  (?:ship|deliver|send|bill|charge)(?: \w+){0,2} to|(?:delivery|shipping|usual|same) (?:address|place|door)
  (?:bill|invoice|charge) (?:me|my|the|account|acct|it)|(?:on|to) my (?:account|tab)
  send (?:me )?(?:the|an) invoice|(?:next|\w+day's|tomorrow's) (?:van|truck|run|delivery)
  and (?:ship|deliver|dispatch)|(?:ship|deliver) (?:it|them|these|asap)|i will (?:pay|settle)
  (?:your|the) invoice(?! (?:says|shows|was))|(?:drop|bring|leave) (?:it|them)
  payment (?:details|instructions)
  (?:the|your) driver|(?:back|side|front|usual) (?:door|gate|entrance|desk)|loading (?:dock|bay|zone)
  as (?:always|usual)
  (?:is|are|all|everything|goods|it|they) (?:going|goes|go) to|for (?:fulfill?ment|delivery|dispatch)
  card on file
  (?:check|cheque|cash) (?:waiting|ready|on delivery)|packing slip|someone (?:\w+ ){1,3}to sign|drop off
  ^(?:for|by) \w+ please|^(?:yes|yep|yeah|yup|sure)
  (?:payment|cash|pay) on delivery|ITEM to the \w+(?: \w+)?(?= [.,])|same drill
`;

/** "48 Twix, please" can only be an order, whereas "please ... 48 Twix" depends on a verb that is not known. */
export const PLAIN_REQUEST = phrases`(?:ITEM|N \w+)(?: [^ ]+){0,6} please(?! [a-z]{3})`;

/** Asks for a delivery in words too loose to say of what. */
export const WANTS_SOMETHING = phrases`
  i am (?:re)?ordering
  ${COMMAND}(?:send|ship|bring|deliver)(?! (?:me )?(?:the|an|your|all|future) (?:\w+ )?(?:invoices?|bill|statements?))
`;

export const BUYING = phrases`
  (?:re)?order(?:ing)?|buy(?:ing)?|purchas(?:e|ing)|needs?|needed(?= :)|wants?|require[sd]?|send|ship|deliver
  bring
  supply|add|book|restock|refill|top up|to be (?:delivered|shipped|sent)|call off|requisition|shopping list
  plac(?:e|ing)|this time|replenish|replace what
  (?:gone|going|opted|plumped) (?:for|with)
`;

/** Counts of these kinds are facts about the business, not wishes. */
export const STOCK_TAKING = phrases`
  stock (?:take|count|levels?)|in stock|counts?|inventory|as of|usage|figures|forecast|estimates?|guess\w*
  capacity
  holds?|layout|planogram|plan|budget|wish ?list|ideas?|for (?:your )?(?:information|records)|your order|fyi
  history
`;

export const FRESH_ORDER = phrases`
  (?:new|next|fresh|another|additional|second|separate|correct(?:ed)?|revised|replacement) (?:\w+ )?order
  instead
  to (?:order|buy|purchase|place|add)|reorder|separately|also|in its place|meantime|meanwhile|week's order
  for (?:this|next) week|for (?:\w+day|the REF)|next (?:van|truck|run|delivery)|while i have you|unrelated
`;

export const OWED_GOODS = phrases`
  (?:the|those|these|my) N ITEM|still (?:need|want)|missing|remaining|outstanding
  the (?:correct|right|other)(?! order)
  replacements?(?! order)|(?:no|without) (?:extra )?(?:charge|cost)|free of charge|owed?
  to (?:replace|make up)
`;

/** In the sentence that seems to order, these show that the goods are not wanted from this seller now. */
export const NOT_ORDERED_HERE = phrases`
  (?:order|list|it) again(?! please)
  (?:which|that) (?:you|i) (?:\w+ )?(?:confirmed|ordered|paid|promised|invoiced)
  as (?:invoiced|billed|paid|ordered)|(?:send|ship|deliver|need|want|release|dispatch) (?:me )?my N ITEM
  in exchange(?! for)|make (?:\w+ ){0,2}(?:right|good|up the)|(?:cover|for) the (?:shortfall|shortage|missing)
  ITEM (?:\w+ )?elsewhere
  i (?:am buying|will (?:get|buy|order)|am ordering|am getting) .*ITEM (?:from|at) (?!you|your|the (?:\w+ )?(?:price|rate|list|quote)|PRICE|N|th[eo]se|that|list|once|my|a |last|today|cost )[a-z]+
`;
