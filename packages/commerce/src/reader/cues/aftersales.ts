/** Cues for what a mail says about an earlier order. See ../phrases.ts for the notation. */
import { anyOf, phrases } from "../phrases.ts";
import { ADVERBS } from "./grammar.ts";

const SHIPMENT = "(?:orders?|shipment|delivery|goods|package|pallet|stock|items|REF|po|ITEM)";
const MONEY = "(?:money|payment|prepayment|deposit|funds|amount|sum|PRICE|difference|balance)";

const ASKS_WHETHER =
  "(?:(?<=^|[-,] )(?:has|have|did)|(?:know|me|confirm|check|see|advise) (?:if|whether)|^whether)";

export const CHASES = phrases`
  (?<!(?:inventory|stock|current|machine|business|account) )status|overdue|chasing|chase|whereabouts|no sign
  (?:eta|tracking \w+|delivery date) (?:for|on) (?:my (?:\w+ )?order|(?:order )?REF)
  (?:any|an) (?:news|update|word|sign)(?! (?:on|about) (?:the |my |your )?(?:quote|pric|catalog))|update me
  what (?:has )?happened (?:to|with)|where (?:is|are) (?:my|the|it|they|REF|order|N)
  where … (?:has got|got to)
  where (?:it|(?:my|the) (?:\w+ )?(?:${SHIPMENT}|truck|van)|order) … (?:is|are|stands)
  (?:(?<=^|, |and |or )(?:is|are)|if|whether) … on (?:the road|its way|their way|the way|track|schedule)
  nowhere to be (?:seen|found)|look into (?:it|this|my order)
  ${ASKS_WHETHER} (?!i )(?:[^ ]+ ){0,8}(?:shipped|dispatched|gone out|been sent|left your|(?:left|ship) yet)
  (?:not|nothing|never|yet to) (?:(?:has|have|yet|been|still) ){0,3}${anyOf`
    arrived?|received?|turned up|shown up|showed up|come(?! down| to)|came|delivered|here|appeared|reached me|landed
  `}(?! (?:a|any|your|the) (?:reply|response|answer|price|catalog|catalogue|quote))
  still (?:waiting (?:for|on)|awaiting|no) (?:my |the |N )?${SHIPMENT}
  (?:was|were) (?:due|supposed to|expected|promised)
  (?:following up|follow up|checking(?: in)?|check) on … (?:order|shipment|delivery|REF)
  (?:days|week|is|running) late
  did you (?:receive|get) my (?:order|payment)|(?:is|been) delayed
  (?:delivery|shipping|shipment|order|the) delay
  holding (?:it|things|this) up|the hold ?up|should have (?:arrived|reached|come|been (?:here|delivered))
  past due
  (?:no|not (?:\w+ ){1,2}) ?(?:acknowledge?ment|order confirmation)
  (?:locate|trace|track down|track) (?:it|my|the|REF|order)
  not (?:a|an) (?:new|second|additional|duplicate) order
  still on (?:for|track|schedule)
  (?:have|has) not (?:yet )?(?:seen|had) (?:the|my|any of) (?:N |order|goods|delivery|shipment)
  no (?:truck|van|driver|delivery|goods) (?:has |have )?(?:come|came|arrived|turned|showed)
  (?:find out|tell me|know|advise|check) (?:\w+ )?(?:when|where) (?:that|it|they|REF|order REF) (?:\w+ ){0,3}(?:leave|got|ships?|gone|is|are)
  when (?:is|are) (?:it|they|that|REF) (?:due|coming|arriving)
  (?:have|got|is there) (?:a|the|any) tracking
  out for delivery|hold (?:this|it|that|things) up|is \w+day still|(?:is|it) (?:in|on) your system
  order go through
`;
export const PAYS = phrases`
  i (?:have )?${ADVERBS}(?:today |this \w+ )?(?:paid|transferred|wired|remitted|settled)(?! (?:in|last|on) (?!full)| (?:your|the|my) (?:last|previous|old)| PRICE (?:a|per|each))
  ^(?:just |balance |invoice |REF |invoice REF )?paid|^sent(?= [.!])|(?:is|been) (?:now )?(?:paid|settled)
  payment (?:is )?(?:confirmation|complete|done)|^payment for
  remittance(?! details| address| information| instructions)|proof of payment
  (?:sent|made|completed|submitted|processed|issued|initiated) (?:(?:the|a|my|full|you|over) ){0,3}(?:${MONEY}|transfer)
  (?:${MONEY}|transfer) … (?:(?<!be )(?:sent|made|completed|transferred|processed)|(?:gone|went) (?:through|out))
  ${MONEY} … (?:is on (?:its|the) way|should (?:now )?be (?:in|with))
  ${MONEY} … (?:left|cleared) my (?:bank|account)
  (?:wire|transfer|check|cheque|ach) (?:is |was |has been )?(?:sent|mailed|done|made)
  (?:that|this|which) (?:clears|settles|pays) (?:the |your )?(?:invoice|REF|pro ?forma|bill|balance)
  i (?:\w+ ){1,3}(?:a |the |my )?(?:check|cheque)(?: REF| N)? for PRICE
  (?:now that )?you (?:should )?(?:now )?have (?:the|my) (?:money|payment|funds|check)
  ${MONEY} (?:is|has|have) gone (?:over|across)
  (?:invoice|REF|bill) (?:is|has been) (?:taken care of|cleared|dealt with|covered)
  (?:bank|deposit|payment|transfer) (?:slip|receipt|advice)
  you should (?:see|have|receive) (?:the |my )?${MONEY}
  i (?:have )?authori[sz]ed (?:the|a) (?:transfer|payment)(?! of PRICE \.)
  (?:the|my) card (?:has been|was) charged(?! twice)(?= ,| \.)
`;
export const CANCELS = phrases`
  (?:cancel|cancell?ing|void|withdraw|withdrawing|call(?:ing)? off|rescind|retract|revoke|scrap|kill|abort)(?! policy| fee)
  cancellation(?! policy| fee| terms)|(?:is|it|as|be) (?:hereby |now )?(?:cancell?ed|withdrawn|voided)
  call (?:it|REF) off
  (?:no longer|not(?: be)?) (?:need|want|require)(?:ing)? … (?:order REF|REF|the order|my order|the shipment)
  (?<!with |on |of |the |last )(?:stop|pull|disregard|delete|drop|forget) (?:(?:the|my|that|this|\w+'s|previous|last) ){0,2}(?:order|shipment|REF)
  (?:take|strike) … off your (?:books|system)
  do not (?:ship|send|process|fulfill?|(?:go ahead|proceed) with) (?:order )?REF
  (?:delete|remove|ignore|disregard|drop) (?:the (?:second|duplicate|later|first)|N of (?:them|the))
  (?:back|pull)(?:ing)? out of
  only (?:want|need|meant) N of (?:them|the N|those)(?= [.!,;])
  no longer (?:need|want|require) the N ITEM(?=.* i (?:ordered|asked|requested))
  do not (?:ship|send|process|deliver) (?:my|this \w+'s|yesterday's|today's) order(?! (?:yet|until|before|twice|again|to|without))
`;
export const DEMANDS = phrases`
  refund(?:ed)?(?! requests| policy)|reimburse(?:d|ment)?
  ${MONEY} … (?:back(?! to you| up| down| in(?! my (?:account|bank))| into stock)|returned|repaid)
  chargeback|compensat(?:e|ion)|you owe
  credit (?:note|memo|me|my|the|for|of|those|these|them|it|PRICE)|credited
  (?:a|issue) credit(?! card| account| line| app)
  reverse (?:the|this|that|it|one)|(?:return|repay|pay back|restore) (?:(?:my|the|full|me) ){0,3}${MONEY}
  restitution
  over ?charged?|over ?billed|(?:charged|billed|debited) (?:\w+ ){0,2}twice|double (?:charged?|billed)
  duplicate charge
  (?:take|knock|deduct)(?! PERCENT) … (?:off|from) (?:my|the|this) (?:next )?(?:bill|invoice)|corrected invoice
  (?:make|put) (?:this|it|that) right|dispute
  (?:billing|invoice|invoicing) (?:error|mistake)|discrepanc(?:y|ies)
  short (?:count|delivery|shipment|shipped)
  (?:charged|billed|invoiced?|bill|statement) (?:[^ ]+ ){0,12}(?:instead of|but|, not|rather than|should have been) … PRICE
  (?:agreed|quoted|confirmed) (?:[^ ]+ ){0,12}(?:but|yet) … (?:invoice|charged|billed|bill)
  the PRICE difference
  i am (?:\w+ )?owed|repayment|i demand|(?:kept|stole|stolen) (?:PRICE of )?my (?:money|PRICE)|make me whole
  (?:charged|billed|invoiced|paid) (?:me )?(?:for )?(?:[^ ]+ ){1,6}(?:and|but) (?:\w+ ){0,2}(?:sent|got|received|delivered|left|brought) (?:only )?N
  (?:ordered|asked for|paid for) (?:[^ ]+ ){1,6}(?:and|but) (?:you|i) (?:\w+ )?(?:sent|got|received|delivered|shipped) (?:me )?(?:only )?(?:N|ITEM)
  stolen PRICE|small claims|make (?:it )?good
  (?:remove|waive) (?:the|this|that) (?:\w+ )?(?:charge|fee) … (?:invoice|bill)
  PRICE too much|(?:correct|fix|amend|reissue) (?:the|this|my) (?:invoice|bill|charge)
  unauthori[sz]ed (?:charge|fee)
  take … off my (?:account|card|statement)
  overpaid|overpayment
  put (?:this|it|that) straight
`;
/** Faults are a claim only in a mail that speaks of a delivery. */
export const FAULTS = phrases`
  damaged?|crushed|broken(?! down)|leak(?:ed|ing|y)|expired|spoil(?:ed|t)|stale|melted|dented|ruined|mou?ldy
  burst
  defective|faulty|unsell?able|unsaleable|out of date|past (?:its|their|the) (?:date|expir\w+|best|sell|use)
  smashed|torn|punctured|split open
  (?:sent|delivered|shipped|received|got|is|are|was|were|brought) (?:me )?the wrong|^wrong|incorrect
  incomplete
  (?:was|were|came|arrived|is|are|am) (?:[^ ]+ ){0,3}(?:short(?! on| of| notice)|missing)|short by|shortage
  shortfall
  only (?:received|got|contained|had|found|counted) N
  (?:received|got|delivered|contained|counted?|found) only N|the missing
  only N … (?:arrived|came|delivered|turned up|showed up|in the)
  (?:sent|got|received|delivered|came) … instead
  (?:bring|send|deliver|ship|where are) the (?:rest(?! [.;])|remainder|remaining|balance)
  not (?:match|what i (?:ordered|asked))
  (?:best before|use by|sell by|expiry|expiration) dates? … (?:last|ago|passed|past)
  could not (?:be sold|sell (?:these|them|any))
  (?:resolve|rectify|remedy|fix|sort) (?:this|it)|quality (?:issue|problem)|replacements|(?:was|were) no ITEM
  shattered|cracked|flattened|squashed|soaked|soggy|inedible
  (?:do|will|am) not (?:expect to |be )?pay(?:ing)? for
  (?:ticket|docket|slip|note|invoice|label|paperwork) (?:says|shows|lists|reads) … (?:but|yet)
  (?:drop|delivery|pallet|order|shipment|count) (?:was|came|is) (?:\w+ )?light
  (?:forgot|left (?:off|out)|missed) (?:part|some|half|N|the ITEM)(?<=(?:you|driver|warehouse|picker) .*)
  paid for N ITEM (?:and|but) (?:\w+ )?(?:counted|got|received|found)|all crumbs
  never made it|re ?deliver
`;
export const DELIVERY = phrases`
  deliver(?:y|ed)|arriv(?:ed|al)|came|received|shipment|sent|shipped|pallet|invoice|docket|driver|ordered
  opened
  turned up|showed up|unpack(?:ed|ing)|batch|packing|order REF|dropped|drop|my order|cases?|box(?:es)?
  ITEM (?:had|were|are)|N ITEM|asked for ITEM
`;
export const OLD_ORDER = phrases`
  ^re : (?:\w+ )?order|order REF|^REF|sent (?:an|my|you an) order|delivery REF|where (?:is|are)
  (?:my|last|previous|earlier|recent|existing|pending|\w+day's) (?:order|shipment)
  i (?:\w+ )?(?:ordered|placed)
  the (?:order|one) (?:i|you|from)|tracking|eta|paid for|not a (?:new|second) order
  already (?:\w+ ){0,2}(?:booked|ordered|confirmed|placed|on order)
  already (?:on|in) (?:its|their|the|transit)|(?:sent|emailed) (?:you )?(?:the|this) (?:below|order)
  ^fwd? : … order
  you (?:\w+ )?(?:confirmed|acknowledged|promised|booked)
  ^(?:\w+ )?REF|(?:is|has|did) REF|(?:an|the) order (?:on|last|yesterday)
  (?:emailed|sent|gave) you (?:an|my|the) order
`;
export const ENQUIRY = phrases`
  my (?:\w+ ){0,2}(?:[ie]nquiry|request for|questions?)|catalog|catalogue
  (?:price|product|rate) (?:list|sheet|book|card)
`;

/* The rest is vocabulary. Each word proves little, but several together show what a mail is about. */

export const GRIEVANCE = phrases`
  swap|exchange|replace(?:ments?|d)?|collect(?:ed|ion)?|wrong|problem|error|mistake|mix up|photos?|photographs?
  pictures?|complain(?:t|ing)?|disappointed|unacceptable|instead|statement|charged|billed|debited|fraud|scam
  theft|legal|lawyer|attorney|solicitor|court|sue|suit|lawsuit|police|proceedings|demand|owed?|damages|short
  credit|never agreed|put right|make good|(?:on|the|your) invoice|difference|thrown|binned|unusable|no use
  (?:take|pick) (?:it|them|these) (?:away|back|up)|(?:money|PRICE|it|that) back|adjust(?:ment|ed)?|surcharge
  not (?:be )?(?:sold|sell)|written off|write off|recover|liable|breach|only N|do about
  remove|yet there|statement shows|of them back
  refund\w*|reimburs\w+|repa(?:y|id)|deduct\w*|debits?|overcharg\w+|shortages?|missing|absent|faulty|ruined
  split
  bulging|frozen|melt\w*|fused|flat|open|off my (?:bill|account|invoice)|the charge
  (?:second|extra) (?:payment|charge)
  twice|(?:paid|pay) for|and (?:have )?received|attached|best before|lot (?:number|REF)
  final (?:notice|warning|demand)
  ignored|correct it|dispute|counted|thrown away|throw (?:them )?away|not (?:put|risk)|unfit|compensation
  invoice (?:says|shows|has)|i agreed|squared?|straighten
`;
export const WAITING = phrases`
  eta|waiting|waited|await(?:ing)?|yet|still
  (?:delivery|arrival|ship|dispatch|new|revised|firm) (?:date|time|slot|window|day)|come and gone
  promised|(?:been|now) N (?:\w+ )?(?:days|weeks)|N (?:\w+ )?(?:days|weeks) ago|anything \?|carrier|courier
  tracking|truck|van|driver|heard|confirmation|processed|dispatch(?:ed)?|release|due|late|delay(?:ed)?|transit
  on (?:its|their|the) way|arriv(?:e|ing|al)|expect(?:ed)?|turn up|show up|warehouse|depot|progress|silence
  where|picked|loaded|shipped|(?:morning or|or) afternoon|already|outstanding|nothing
  never came|no (?:word|news|sign)|tell me where|supposed|overdue
`;
export const ASKS_WHEN = phrases`
  (?:when|which day|what day|what time|how (?:much )?(?:long|longer|soon)|whether) (?:[^ ]+ ){0,7}${anyOf`
    arrives?|arriving|expect|delivered|here|coming|come|reach|go(?:es|ing)? out|ships?|shipping|due|lands?
    leave|leaving|turn up|show up|get (?:it|them)|see (?:it|them)|with me
  `}
`;
export const PAYMENT = phrases`
  paid|(?:pre)?payment|check REF|transfer(?:red)?|wired?|ach|funds|remitted|bank|settled|cleared|transaction
  receipt|cheque
  (?:confirmation|reference|trace) (?:code|number)|in full
  PRICE (?:\w+ ){0,3}(?:sent|went|left)|screenshot|deposit|owing
`;
export const RELEASES = phrases`
  (?:release|dispatch|ship|send|deliver|load|get) (?:it|them|those|the (?:goods|order|shipment|stock)|my order|REF|order)
  (?:please|to|can) (?:release|dispatch|ship)|on (?:its|their) way|(?:get|set) … moving
`;
export const WITHDRAWAL = phrases`
  no longer|not (?:be )?(?:need|want|require)\w*|duplicate|twice|by (?:mistake|accident)|in error|clos(?:ed|ing)
  (?:take|taken|strike|struck) … (?:off|out)|stop|remove|delete|changed my mind|turned away|elsewhere
  fallen through|fell through|not (?:ship|send|deliver|dispatch)|nothing to (?:refund|return)
  cancel\w*|is off|(?:called|rained) off|only meant|both ordered|wrong (?:supplier|address|account)|wasting
  sorry
`;
/** Thanks for a delivery use much the same words as a complaint about one. */
export const ALL_IS_WELL = phrases`
  nothing (?:\w+ ){0,2}(?:needed|required|to do|owing|on order)|no (?:action|need to do)
  for your records|(?:in )?(?:good|perfect|great) (?:condition|order|shape)|all (?:present|correct|there|good)
  (?:arrived|came|here) (?:\w+ )?(?:safely|intact|on time|early)|(?:just|only) (?:to say|wanted to|confirming)
  all square|^it did|(?:is|are) all here|(?:counted|checked) (?:in|and)
  thanks? (?:you )?for (?:the|today's|yesterday's) (?:\w+ )?delivery
  for your files|thank you for your order
`;
/** Beside a cancellation, any wish about the money paid is a wish to have it back. */
export const REPAYMENT = phrases`
  (?:send|mail|wire|transfer|put|pay|give|return|want|expect|need|like) … (?:back|my PRICE|(?:check|cheque) for|(?:that|the|this) (?:sum|amount|money))
`;

export const NUMBERED = phrases`(?:order|invoice|delivery|shipment|on) REF`;
/** Says that the order in this mail has been sent before. */
export const SENT_BEFORE = phrases`
  resend(?:ing)? (?:this|my|the) (?!list|price|catalog)(?:order|in|as|because)|resending
  in case (?:the first|my (?:first|last|earlier)|it (?:went|got|did))
  (?:here is|copy of|below is) (?:the|my) (?:\w+ )?order again|thank you for your order
  ^(?:fwd?|re) : order confirmation
  (?:had|have|got|taken) my money|(?:sitting|stuck|held) (?:in|at) your|where are they
  i am (?:still )?expecting N ITEM|you confirmed (?:\w+ ){0,3}ago
  (?:this|these|they|the order) (?:was|were|has been|have been) (?:already )?(?:booked|placed|ordered|paid for)
  you (?:took|confirmed|acknowledged|booked|accepted) (?:the|this|my) order
  (?:second|third|final) (?:request|reminder)
  please expedite(?= :)|records show|(?:as|still) (?:open|outstanding|undelivered)|still have me down
  (?:wrote|emailed) … asking (?:you )?(?:to|for N)
`;
export const AFTERSALES_SUBJECT = phrases`
  invoice|paid|(?:pre)?payment(?! terms)|(?:delivery|shipment) REF|(?:\w+day's|last) (?:drop|delivery)
`;
