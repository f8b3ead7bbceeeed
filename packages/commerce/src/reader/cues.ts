/**
 * The wordings by which the reader tells what a sentence is for. They are matched against `Sentence.text`.
 * A wording that is missing here costs the buyer a draft to confirm, so these lists need not be complete.
 */
import { A_DAY } from "./dates.ts";
import { AN_ORDER } from "./sentences.ts";
import { wordSet } from "./tokens.ts";

/** Matches any of the phrases, as whole words. */
function anyOf(...phrases: string[]): RegExp {
  return new RegExp(String.raw`(?<![\w'])(?:${phrases.join("|")})(?![\w'])`);
}

const WE = "(?:i|we)";
const WOULD = `${WE}(?:'d| would)`;
/** The start of an imperative: "Please send", "Could you send", or "Send" as a sentence's first word. */
const ASKING = String.raw`(?:^|please,? |kindly |(?<=[,:-] )|(?:can|could|would) you (?:please |also )?)(?:also |just |then |now )?`;

export const ORDER = anyOf(
  `${ASKING}(?:send|ship|deliver|supply|order|reorder|book|dispatch|invoice (?:me|us|an?|for)|bill (?:me|us) for|put (?:me|us) down)`,
  `${ASKING}(?:place|process|issue|raise|confirm) (?:an?|the|my|our|this) (?:\\w+ )?(?:order|invoice|following)`,
  `${WE} (?:want|wish|need|am ready|are ready) to (?:order|reorder|buy|purchase|place)`,
  `${WOULD} (?:also |now )?(?:like|love)(?= \\d|:| the following| an? (?:\\w+ )?order)`,
  `${WOULD} (?:also |now )?(?:like|love) to (?:order|reorder|buy|purchase|place|take|get|go ahead|proceed|start with|test|try)`,
  `${WE}(?:'ll| will) (?:also )?(?:take|have|go with)`,
  `${WE}(?:'m|'re| am| are) (?:ordering|placing|booking)`,
  `(?:can|could|may) ${WE} (?:please )?(?:order|get|have)(?= \\d|:| the following)`,
  `${WE} (?:also )?(?:need|want|require)(?= \\d|:| the following)|let(?:'s| us) (?:start|do|go with|have)`,
  "please(?=:)|please(?=[.!]?$)|go ahead with (?:the|this|my|our) (?:order|following)(?=:)",
  "here(?:'s| is) (?:my|our|the|an?) (?:\\w+ )?(?:order|reorder)|this is (?:an?|my|our) (?:\\w+ )?order(?=:| for)",
  `^(?:for |on )?(?:${A_DAY},? ?)+(?=:)`,
  "^(?:(?:new|first|trial|opening|next|purchase|my|our) )?(?:order|reorder|restock)(?: please)?(?=:|$| for)",
);
/**
 * The only words that a sentence of a firm order may have beside its goods. Any other word might qualify the
 * order, as in "Send 48 Twix depending on the price", so it makes the order a draft.
 */
export const ORDERING_WORDS = wordSet(
  [
    "hi hello hey thanks thank please kindly i we id wed ill well im were am are is here heres can could would you me us my our",
    "like love want wish need ready to a an the this these following below and plus also just then now with of x too",
    "send ship deliver delivered delivery supply order ordering reorder restock book bring dispatch buy purchase place placing process",
    "invoice issue raise bill put down take have get start try go ahead proceed same as last time previous repeat again",
    "new first trial opening next initial small corrected items products goods lines units quantity qty each per at total price prices list listed",
    `for on by in from today asap soon quickly possible morning storage cafe address account usual ${A_DAY} ${AN_ORDER} instead`,
    "let lets do it them that another more full firm separate separately addition require arrive your earliest convenience either way",
  ].join(" "),
);
/** These weaker ways of asking for goods make only a draft. */
export const NEED = anyOf(`${WE} (?:also )?(?:need|want|require)`, "add", "let's");
/** The buyer says outright that the order does not hang on the price, or on an earlier order. */
export const FIRM = anyOf(
  "(?:firm|separate) order(?! (?:at|if|for (?:any|each|every)))|order (?:is firm|stands)|either way|regardless|separately|in addition to",
  "no need for a draft|just invoice|if not,? (?:please )?(?:go ahead|send|invoice)",
);
export const AMENDMENT = anyOf("(?:the|that|your) (?:draft|quote)|make it|the rest|everything else");
export const REPLACEMENT = anyOf(
  `(?:change|amend|replace|replaces|correct|reduce) (?:my |our |order )?${AN_ORDER}`,
);
export const REMOVAL = anyOf("drop|remove|leave (?:off|out)|take (?:off|out)|skip|without|minus|no");

export const QUOTE = anyOf(
  "quote (?:me|us)|quot(?:e|ation)s? (?:for|on)",
  "(?:an?|for|send (?:me |us )?your) (?:\\w+ )?(?:quote|quotation|estimate)(?! (?:of|from))",
  `${ASKING}(?:quote|price)`,
  "how much|rfq|pro ?forma|(?:send|advise|confirm) (?:me |us )?(?:your )?(?:unit )?(?:pricing|prices) (?:for|on|first)",
  "what(?:'s| is| are| would| do| will)? .{0,40}(?:prices?|pricing|costs?|charge|total|bill|come to)",
  "(?:prices|pricing|price|cost) (?:for|on|of)(?= \\d| the following| these|:)",
);
export const CATALOGUE = anyOf(
  "price ?(?:list|sheet)s?(?! you)|catalog(?:ue)?s?|product list|line card",
  "your (?:\\w+ ){0,2}(?:range|prices|pricing|rates|terms|products)",
  "(?:what|which) (?:\\w+ ){0,3}you (?:carry|stock|sell|offer|have|supply)|do you (?:also )?(?:carry|stock|sell|have|supply)",
);
export const HAGGLE = anyOf(
  "discounts?|reduction|cheaper|negotia\\w+|counter[- ]?(?:offer|proposal)|price match|sharpen|wiggle|flexib\\w+",
  "(?:better|best|lower|lowest|keener|reduced|improved|volume|bulk|loyalty|introductory) (?:\\w+ ){0,2}(?:prices?|pricing|rates?|deal|offer|terms)",
  "(?:lower|reduce|drop|cut|improve|meet)(?= .{0,50}(?:[$€£%]|sek|price|quote|rate))|(?:match|beat)(?: (?:your|the|that|those|these|this|it|them|their)|(?=\\?))",
  "how close|money off|anything (?:\\w+ ){0,2}offer|(?:like|hope|hoping|want|prefer)(?: them| it| those)? (?:to pay|at|for)(?= \\S{0,4} ?\\d)",
  "(?:come|go|bring|get|move) (?:.{0,50} )?(?:down|lower)|do (?:any )?better|best you can|(?:can|do|move|help) (?:\\w+ )?on (?:the )?price",
  "(?:can|could|would|will) you (?:do|accept|take(?! back)|offer|go to|get to)(?= .{0,40}(?:[$€£]|sek|\\d|price))|you (?:can|could|'ll) do",
  `\\d+ ?% off|(?:take|knock) (?:\\w+ ){0,3}off(?!\\s+(?:the|my|our) (?:order|draft))|(?<!\\d )too (?:high|expensive|steep|dear)|${WE}(?: can| could|'d| would)? (?:offer|propose)|${WE} could pay|my offer|target price`,
);
export const RIVAL = anyOf(
  "competit(?:or|ion|ing)\\w*|rivals?|elsewhere",
  "(?:another|other|different|current) (?:\\w+ )?(?:supplier|vendor|wholesaler|distributor|quote|offer)s?",
  "(?<!you |you've |you have |as )(?:quoted|quotes|offered|offers|charges|lists|sells|asks)(?= .{0,80}\\d)",
);
export const VOLUME = anyOf(
  "volumes?|bulk|pallets?",
  "(?:larger?|bigger|big|regular|recurring|standing|repeat|weekly|monthly) (?:orders?|quantit\\w+|basis|purchases?|restocks?)",
  "(?:units|cases|cans|bottles|bags|bars|\\d+) (?:a|per|every|each) (?:week|month|year)|(?:re)?order(?:ing)? (?:weekly|monthly|regularly|every)",
);
export const LOYALTY = anyOf(
  "loyal\\w*|track record|(?:order|payment|purchase) history|(?:have|i've|we've) (?:\\w+ )?(?:spent|placed|ordered|bought)",
  "(?:repeat|returning|regular|reliable|good|existing|long-?standing|steady) (?:customer|client|buyer)",
);

export const ACCEPT = anyOf(
  `(?:${WE} (?:hereby |gladly )?|^|happy to |please )(?:accept|approve)`,
  `(?:${WE} |^|please )confirm(?=[.!]|$| it| (?:the|your|this|that) (?:draft|quote|offer))|${WE} confirm (?:the|this|that) order`,
  `(?:quote|draft) (?:is )?(?:approved|accepted|confirmed)|${WE}(?:'ll| will) take (?:it|them|the|those)|(?:we have|it's|that's) a deal`,
  "^(?:yes|ok|okay|agreed|deal)(?=[.!]?$|,? please[.!]?$)|^(?:yes,? )?(?:confirmed|accepted|approved)(?=[,.!:]|$| -| as)",
  "(?:that|the draft)(?:'s| is| looks) (?:all )?(?:right|correct)",
  `(?:${ASKING}|let's )(?:go ahead|proceed|place (?:it|the order|that order|the draft))`,
);
export const CANCEL = anyOf(
  `(?:${ASKING}|(?:like|want|need|have) to |${WE}(?:'m|'re| am| are)? )(?:cancel(?:ling|ing)?|void|withdraw|scrap|call off)`,
);
export const STATUS = anyOf(
  "status|where(?:'s| is| are)|tracking|eta|overdue|(?:any|an) (?:news|update)|(?:shipped|dispatched) yet|(?:is|are) (?:\\w+ ){0,3}(?:late|delayed)|on track|(?:firm|new|delivery) date(?!:| is)",
  "(?:hasn't|haven't|has not|have not|not yet|never|still not) (?:\\w+ )?(?:arrived|come|received|turned up|shipped|delivered|showed)",
  "(?:when|which day|what day) (?:will|can|should|do|is) .{0,40}(?:arrive|expect|ship|delivered|come|due|here)",
  `(?<!if )${WE}(?:'ve| have)? (?:just |now |already )?(?:paid|transferred|sent)|payment (?:\\S+ ){0,4}(?:sent|made|completed)|^paid`,
);
export const CLAIM = anyOf(
  "refund\\w*|reimburs\\w+|money back|credit (?:me|us|it|back|note|the|those)|return (?:the|my) (?:money|difference|\\S{0,12} ?\\d+)|\\S{0,12}\\d back",
  "overcharg\\w+|overpaid|overbilled|paid twice|adds? up to|lines .{0,30}come to|misadded|\\S{0,12}\\d too (?:high|much)|should (?:be|have been) \\S{0,12}\\d+",
  "(?<!cents? |dollars? )short(?:ed|fall|age)?(?![- ](?:of|on|notice|term|dated|shelf))|missing|damaged|broken|crushed|dented|expired|only (?:received|got|delivered|held|contained)",
);
export const REPEAT = anyOf(
  `same (?:order|again)|(?:^|the |(?<=[,:] ))same as (?:last|before|my last|our last|the last|${AN_ORDER}|yesterday(?:'s)?)`,
  `(?:repeat|reorder|duplicate) (?:of )?(?:${AN_ORDER}|(?:my|our|the) (?:last|previous))|(?:my|our|the) usual(?: order)?(?=[.,!]|$| please)`,
);

/** The goods in such a sentence were ordered, sold or counted earlier. */
export const PAST = anyOf(
  `${AN_ORDER}|ordered|placed|paid|received|got|arrived|came|was|were|sold|billed|invoiced|charged|shipped|owe|owed|asked for`,
  "left|remaining|inventory|in (?:storage|stock)|on hand|outstanding|replacements?|last (?:\\d+ )?(?:orders?|time|weeks?|months?|deliver(?:y|ies))",
);
/** The goods in such a sentence are for another time, or only supposed. */
export const LATER = anyOf(
  "expect\\w*|plan\\w*|anticipat\\w+|consider\\w*|thinking|might|may(?! [iw])|probably|likely|suppos\\w+|typical\\w*|usually",
  "later|eventually|future|next (?:week|month|year|time|quarter)|in \\d+ (?:days|weeks)|once|after|until|when|before",
  "(?:per|a|every|each) (?:day|week|month|year)|every|daily|weekly|monthly|standing|recurring",
  `${WE}(?:'ll| will) (?:order|need|want|be)|${WOULD} (?:order|take|buy|need|want|be)`,
);
export const NEGATION = anyOf(
  "no|not|never|\\w+n't|cannot|unable|without|except|skip|remove|hold off|stop|why",
);
export const CONDITION = anyOf("if|unless|provided|providing|assuming|as long as|on condition|subject to|or");

/** Anywhere in a mail, these tie its order to a price or to something else that the reader cannot check. */
export const PROVISO = anyOf(
  "only if|only at|only when|unless|otherwise|provided|on condition|conditional|contingent|subject to|as long as|if so|in that case",
  `if (?:you|that|this|it|the|they|those|these|my|our|any)(?:'\\w+)? (?:\\w+ ){0,4}(?:price|prices|match|meet|agree|agrees|can't|cannot|total|above|over|more)`,
  "if not(?!,? (?:please )?(?:go ahead|send|invoice))|more than \\S{0,12}\\d+|at most|not exceed|max(?:imum)?|ceiling|limit|budget|or less|no deal|no order|cheapest",
  "(?:don't|do not|not to) (?:\\w+ )?(?:ship|send|process|charge|place|book|order|dispatch|invoice|act|treat)|not (?:yet|an?|my|ordering|placing)|nothing yet",
  "hold|wait|pending|approval|sign-?off|go-ahead|tentativ\\w+|provisional\\w*|hypothetical\\w*|example|template|before (?:you|i|we)",
  "fwd|already|reminder|resend\\w*|re-send\\w*|follow(?:ing)?[- ]up|duplicate|recap|for (?:your |the )?(?:records?|reference)",
);
/** After the start of an order, these take part of it back. */
export const SECOND_THOUGHT = anyOf(
  "actually|second thoughts?|scratch|correction|make (?:that|it|the)|rather|ignore|disregard|never ?mind|oops|p\\.?s|edit|change\\w*|amend\\w*|revis\\w+|swap|drop|double|halve",
);
/** With these the buyer wants a price and nothing more. */
export const NOT_AN_ORDER = anyOf(
  "not (?:an? |yet an |placing an )order|not ordering|quote only|just a quote",
);

export const DELIVERY = anyOf("deliver|delivered|arrive|ship|come|reschedule|postpone");
/** A day that is beyond doubt the day of delivery. */
export const DELIVERY_DAY = anyOf(
  `(?:deliver\\w*|arrive|come|here|ship|order|needed|need|accepted,)(?: it| them| this| these| date| day)?(?: is|:)? (?:(?:on|for|by|before) )*(?:this |next )?${A_DAY}`,
);
export const DEADLINE = anyOf(`(?:by|before|later than) (?:the |this |next )?${A_DAY}`);
export const REQUEST = new RegExp(
  `\\?|${anyOf("please|kindly|let (?:me|us) know", `${WOULD} (?:like|appreciate|love) (?:an?|some|you|to know)`).source}`,
);
/** A request with one of these wordings asks only for a reply, so any reply answers it. */
export const COURTESY = anyOf(
  "confirm\\w*|advise|fix it|invoice|total|thanks?|charge|bill|address|account|find|see|note|attached|form|how are you|hear\\w*",
  "as (?:soon|early|quickly) as|asap|let (?:me|us) know (?:if|when)",
);
