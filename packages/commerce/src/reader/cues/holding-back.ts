/** Cues that refuse, postpone or withhold an order. See ../phrases.ts for the notation. */
import { anyOf, phrases } from "../phrases.ts";
import { BUY, SUPPLY } from "./commitment.ts";
import { ADVERBS } from "./grammar.ts";

export const REFUSE = phrases`
  (?:not|never|no longer|no need to|stop) (?:${anyOf`
    yet|to|going|ready|be|you|want|like|actually|currently|able|afford|for|looking|in a position
  `} ){0,3}(?:${SUPPLY}|${BUY}|needing|ordering|buying|taking|place|placing|proceed|accept|duplicate|repeat)
  no(?= (?:more |need for )?(?:the )?(?:N )?ITEM)|not(?= (?:the )?(?:N|ITEM))
  (?:instead of|rather than)(?! (?:the |your )?PRICE)
  in place of
  skip(?:ping)?|omit|exclude|except|minus|without(?= N| ITEM| the)|leav(?:e|ing) (?:off|out)|no to
  (?:drop(?:ping)?|remov(?:e|ing)|scratch|strike|forget|hold|delete|leave|lose|keep)(?=(?: about| the| my)* (?:N|ITEM|following|these))
  cancel(?:l?ing|l?ed)?|withdraw|void|pass(?:ing)? on|hold(?:ing)? off|decline|decided against|turn down
  bother with
  (?<!in )return(?:ing)?(?! it)|refund|credit(?= me| the| N| for)|collect|take back|replace(?= the| N)
  (?:take|leave|cross|knock|strike|cut)(?= (?:the |those )?(?:N )?ITEM (?:\w+ )?(?:off|out)(?! to| on| with| by| today| tomorrow))
  (?:take|taken|cross) off(?= (?:the )?(?:N )?ITEM)
`;
/** The same, said after the goods. */
export const REFUSED_AFTERWARDS = phrases`
  (?<=[-:] )no(?= [,.]|$)|deleted?
  none|skip|not (?:needed|required|this time|now|yet)|no (?:longer|need|order|reorder)|removed?|dropped|omit
  do not (?:send|ship|need|include|order)|cancel(?:l?ed)?|on hold|hold off|next time|later|maybe|optional
  already (?:ordered|received|delivered|on order|paid)|(?:can|have to|must) wait|(?:well|fully) stocked
`;

/** Anywhere in a clause, these turn an order into talk about one. */
export const LATER = phrases`
  might|may (?:\w+ )?(?:want|need|order|buy|add|take|be)|maybe|perhaps|possibly(?<!you possibly)|probably
  likely
  potential(?:ly)?|tentative(?:ly)?|eventually|later(?! than| today| this week)|at (?:some|which|that) point
  i (?:\w+ ){0,2}(?:expect|anticipate|plan|planning|intend|hope|hoping|thinking|toying|estimate|forecast|tempted)
  considering|you (?:can|could) expect|planned|projected|projections?|anticipated|someday|to self|heads up
  i (?:would|could)(?! ${ADVERBS}(?:like|love|appreciate|be (?:\w+ )?(?:grateful|obliged|glad if)|not|use|do with))
  i can (?:commit|promise)(?! right| now| today)
  (?:in the )?future|going forward|next (?:month|quarter|year|time|spring|summer|autumn|fall|winter)|long term
  down the (?:road|line)
  (?:once|when|(?<!am )after|until|as soon as) (?:i|my|the|that|this|it|sales|cash|funds|they)
  (?:once|after) you|assuming (?:that|this|all)|(?:per|a|every|each) (?:week|month|quarter|year|season|term)
  over the (?:summer|winter|season|year|coming)|every N (?:days|weeks)
  (?:will|to) send (?:you )?(?:an|my|the) order
  i will (?:then )?(?:place|be \w+ing)(?! … (?:now|today|following))|should i|whether
  in the (?:spring|autumn|fall)
  if (?:\w+ ){1,4}(?:goes|go well|sells?|works? out|picks? up|holds?|takes? off|does well|do well|approves?)
  i will (?:re)?order … (?<!for )(?:tomorrow|next week|soon|shortly|then|on \w+day)
  (?:tomorrow|next week) (?:, )?i will
  (?:typical|example|sample|proposed|possible|hypothetical) order
  (?:prepared|willing) to(?! \w+ (?:today|now))
  (?:weekly|monthly) (?:volumes?|orders)|regular orders|in (?:N|a few) (?:weeks|months)
  ITEM (?:weekly|monthly|quarterly|annually|fortnightly)
`;

/** Withdraws the whole mail's commitment. */
export const VETO = phrases`
  not (?:yet )?(?:(?:an?|firm|purchase|binding|placing|confirmed|making|any|formal) ){1,4}(?:order|commitment)
  not (?:yet )?(?:ordering|committing|ready to \w+)(?! (?:any |the |more )?(?:N|ITEM))|non binding|not oblige
  no (?:commitment|obligation|order (?:yet|today|for now))|(?:ship|send|book|order) nothing|sit tight|stand by
  (?:do not|not to) (?:ship|send|dispatch|process|book|reserve|charge|place|proceed|act|go ahead|pick)(?: (?:or|and) \w+)?(?: ${anyOf`
    anything|this|it|these|them|any of \w+|the order|on this
  `})?(?= yet| until| before| based| on the (?:strength|basis)| unless i| without my| for now| just| [.!,;-]|$)
  nothing (?:should|is to|to) (?:\w+ )?(?:leave|ship|shipped|sent)|do not (?:treat|take|consider) … an order
  (?:quote|pricing|information|informational|planning|budgeting|estimate|enquiry|inquiry)(?: \w+)? only
  (?:only|just|purely) (?:(?:an?|asking|for|after|price|gathering|comparing) ){1,4}(?:quotes?|estimate|[ie]nquiry|draft|check|prices)
  (?:wait for|pending|subject to|await) my|until i (?:\w+ )?(?:confirm|say|give|approve)|hold off(?! on)
  before (?:i (?:\w+ )?(?:commit|decide|order|confirm|place|finali[sz]e|proceed|go ahead|make)|committing|deciding|placing|ordering)(?<!(?:try|test|trial|sample|sells?) .*)
  i will (?:then )?(?:decide|make (?:a|my) (?:\w+ )?decision|confirm (?:the|my) order|(?:send|follow up with) (?:a|the|my) (?:\w+ )?(?:order|po))
  will (?:send|place|give) (?:you )?(?:an?|the|my) (?:proper|real|firm|formal|actual|separate) (?:order|po)(?! for N)
  (?:ignore|disregard|forget) (?:that|this|all|the above|the order above)(?= [-.,!]|$| order| of that)
  never ?mind
  (?:need|have) to (?:run (?:it|this) (?:past|by)|get (?:\w+ )?(?:approval|sign off))
  nothing (?:should|is to|must|needs to) be (?:dispatched|delivered|picked|booked|ordered)
  (?:is|as) (?:only |just )?an? (?:price|quote) request
  (?:po|purchase order) will (?:follow|come|be (?:issued|raised|sent))(?<=(?:if|once|should|after|when) .*)
  unapproved
  before you (?:do|ship|send|book|pick|process|dispatch) (?:anything|it|them|this)(?= , (?:what|how|tell|let|send|give|i need))
  (?:see|know|have|approve|get) (?:a|the|your) (?:\w+ )?(?:total|price|quote|figures?|cost) first
  (?:could|can) not commit|on paper only
  nothing is (?:decided|final|confirmed|settled)|no delivery (?:is )?needed
  i will be in touch (?:with|about) (?:dates|quantities|an order)
  (?:cheapest|lowest|best) (?:\w+ ){0,2}(?:gets|wins|will get)
  depending on (?:the|your|what) (?:price|cost|quote|it costs|you)
`;

export const DOUBT = phrases`
  (?:not (?:sure|remember|recall|decide|decided|certain)|no idea|unsure) … (?:which|whether|if|how many)(?! your?(?![^ ]))
  undecided|tbd|tbc
  (?:quantity|quantities|size|flavou?rs?) to (?:follow|be (?:confirmed|decided|determined))
`;
