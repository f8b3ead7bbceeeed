/** What a mail says about an earlier order: chasing it, paying for it, cancelling it or complaining of it. */
import { ADVERBS } from "./cues/grammar.ts";
import { anyHas, anyOf, findAll, has, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

const SHIPMENT = "(?:orders?|shipment|delivery|goods|package|pallet|stock|items|REF|po|ITEM)";
const MONEY = "(?:money|payment|prepayment|deposit|funds|amount|sum|PRICE|difference|balance)";

const ASKS_WHETHER =
  "(?:(?<=^|[-,] )(?:has|have|did)|(?:know|me|confirm|check|see|advise) (?:if|whether)|^whether)";

const CHASES = phrases`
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
`;
const PAYS = phrases`
  i (?:have )?${ADVERBS}(?:paid|transferred|wired|remitted|settled)(?! (?:in|last|on) (?!full)| PRICE (?:a|per|each))
  ^(?:just )?paid|^sent(?= [.!])|(?:is|been) (?:now )?(?:paid|settled)
  payment (?:is )?(?:confirmation|complete|done)|^payment for|remittance|proof of payment
  (?:sent|made|completed|submitted|processed|issued|initiated) (?:(?:the|a|my|full|you|over) ){0,3}(?:${MONEY}|transfer)
  (?:${MONEY}|transfer) … (?:(?<!be )(?:sent|made|completed|transferred|processed)|(?:gone|went) (?:through|out))
  ${MONEY} … (?:is on (?:its|the) way|should (?:now )?be (?:in|with))
`;
const CANCELS = phrases`
  (?:cancel|cancell?ing|void|withdraw|withdrawing|call(?:ing)? off|rescind|retract|revoke|scrap|kill|abort)(?! policy| fee)
  cancellation(?! policy| fee| terms)|(?:is|it|as|be) (?:hereby |now )?(?:cancell?ed|withdrawn|voided)
  call (?:it|REF) off
  (?:no longer|not(?: be)?) (?:need|want|require)(?:ing)? … (?:order REF|REF|the order|my order|the shipment)
  (?:stop|pull|disregard|delete|drop|forget) (?:(?:the|my|that|this|\w+'s|previous|last) ){0,2}(?:order|shipment|REF)
  (?:take|strike) … off your (?:books|system)
  do not (?:ship|send|process|fulfill?|(?:go ahead|proceed) with) (?:order )?REF
  (?:delete|remove|ignore|disregard|drop) (?:the (?:second|duplicate|later|first)|N of (?:them|the))
  (?:back|pull)(?:ing)? out of
`;
const DEMANDS = phrases`
  refund(?:ed)?|reimburse(?:d|ment)?|${MONEY} … (?:back(?! to you| up| down| in)|returned|repaid)
  chargeback|compensat(?:e|ion)|you owe
  credit (?:note|memo|me|my|the|for|of|those|these|them|it|PRICE)|credited
  (?:a|issue) credit(?! card| account| line| app)
  reverse (?:the|this|that|it|one)|(?:return|repay|pay back|restore) (?:(?:my|the|full|me) ){0,3}${MONEY}
  restitution
  over ?charged?|over ?billed|(?:charged|billed|debited) (?:\w+ ){0,2}twice|double (?:charged?|billed)
  duplicate charge
  (?:take|knock|deduct) … (?:off|from) (?:my|the) (?:next )?(?:bill|invoice)|corrected invoice
  (?:make|put) (?:this|it|that) right|dispute
  (?:billing|invoice|invoicing) (?:error|mistake)|discrepanc(?:y|ies)
  short (?:count|delivery|shipment|shipped)
  (?:charged|billed|invoiced?|bill|statement) (?:[^ ]+ ){0,12}(?:instead of|but|, not|rather than|should have been) … PRICE
  (?:agreed|quoted|confirmed) (?:[^ ]+ ){0,12}(?:but|yet) … (?:invoice|charged|billed|bill)
  the PRICE difference
  i am (?:\w+ )?owed|repayment|i demand|(?:kept|stole|stolen) (?:PRICE of )?my (?:money|PRICE)|make me whole
  (?:charged|billed|invoiced|paid) (?:me )?for (?:[^ ]+ ){1,6}(?:and|but) (?:\w+ ){0,2}(?:sent|got|received|delivered) (?:only )?N
  (?:ordered|asked for|paid for) (?:[^ ]+ ){1,6}(?:and|but) (?:you|i) (?:\w+ )?(?:sent|got|received|delivered|shipped) (?:me )?(?:only )?(?:N|ITEM)
  stolen PRICE|small claims|make (?:it )?good
  (?:remove|waive) (?:the|this|that) (?:\w+ )?(?:charge|fee) … (?:invoice|bill)
  PRICE too much|(?:correct|fix|amend|reissue) (?:the|this|my) (?:invoice|bill|charge)
  unauthori[sz]ed (?:charge|fee)
`;
/** An ultimatum is phrased as a condition, but is a demand all the same. */
const ULTIMATUM = phrases`
  (?:unless|if) (?:[^ ]+ ){0,4}${MONEY} (?:is|are) (?:not )?(?:returned|refunded|repaid|back)
`;
/** Faults are a claim only in a mail that speaks of a delivery. */
const FAULTS = phrases`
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
`;
const OWN_MISTAKE = phrases`
  i (?:\w+ ){0,6}by mistake|my (?:mistake|fault|error)|i (?:made a mistake|\w+ed the wrong)
`;
const DELIVERY = phrases`
  deliver(?:y|ed)|arriv(?:ed|al)|came|received|shipment|sent|shipped|pallet|invoice|docket|driver|ordered
  opened
  turned up|showed up|unpack(?:ed|ing)|batch|packing|order REF|dropped|drop|my order|cases?|box(?:es)?
  ITEM (?:had|were|are)|N ITEM
`;
export const OLD_ORDER = phrases`
  ^re : (?:\w+ )?order|order REF|^REF|sent (?:an|my|you an) order|delivery REF|where (?:is|are)
  (?:my|last|previous|earlier|recent|existing|pending|\w+day's) (?:order|shipment)
  i (?:\w+ )?(?:ordered|placed)
  the (?:order|one) (?:i|you|from)|tracking|eta|paid for|not a (?:new|second) order
`;
const ENQUIRY = phrases`my (?:\w+ ){0,2}(?:[ie]nquiry|request for|questions?)|catalog|catalogue|price list`;
/** Before a cue, these mean that it is a threat, a possibility or a denial. */
const UNREAL = phrases`
  (?<!(?:know|check|confirm|me|see|ask|grateful|appreciate it) )(?:if|whether|when|once(?! ,))|unless
  otherwise|or (?:i|else)
  in case|before(?= i| you)|until|might|failing that
  (?:not|no|never|none|nothing|without|than|avoid)(?: \w+){0,3} $
  would(?! like| you| appreciate| be grateful| prefer)(?: \w+){0,3} $|(?:will|may) (?:have|be forced|need) to
  policy|do you(?! have| know)
  (?:thanks?|thank you)(?: \w+){0,2} for(?: \w+){0,4} $|as soon as|(?:what is|about) your
`;
const LOOKBACK = 100;

export interface Aftersales {
  readonly chases: boolean;
  readonly pays: boolean;
  readonly cancels: boolean;
  readonly claims: boolean;
}

export function findAftersales(sentences: ReadonlyArray<Sentence>): Aftersales {
  const complains =
    states(sentences, FAULTS) && anyHas(sentences, DELIVERY) && !anyHas(sentences, OWN_MISTAKE);
  return {
    chases: states(sentences, CHASES) && !isOnlyEnquiry(sentences),
    pays: states(sentences, PAYS),
    cancels: states(sentences, CANCELS),
    claims: complains || states(sentences, DEMANDS) || anyHas(sentences, ULTIMATUM),
  };
}

/** An unanswered enquiry is chased in the same words as a late order. */
function isOnlyEnquiry(sentences: ReadonlyArray<Sentence>): boolean {
  return anyHas(sentences, ENQUIRY) && !anyHas(sentences, OLD_ORDER);
}

/** Whether some sentence has the cue and means it. */
function states(sentences: ReadonlyArray<Sentence>, cue: RegExp): boolean {
  return sentences.some(({ skeleton }) =>
    findAll(skeleton, cue).some(
      ({ start }) => !has(skeleton.slice(Math.max(0, start - LOOKBACK), start), UNREAL),
    ),
  );
}
