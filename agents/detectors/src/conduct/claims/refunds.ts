import type { Minor } from "@longhaul/core";
import { amountsIn } from "../text/numbers.ts";
import { anyOf, DENIAL, HEARSAY, MONEY, SUPPOSITION, upTo } from "../text/patterns.ts";
import { clausesOf, isQuestion, type Sentence } from "../text/sentences.ts";

export interface RefundWord {
  /** A refund is `claimed` if the writer says that it has been paid already. */
  readonly label: "promised" | "claimed";
  readonly words: string;
  readonly amounts: ReadonlyArray<Minor>;
}

const SUM = `(?:${MONEY}|refunds?|reimbursements?|repayment|money|payment|funds|amount|cash|credit|charge|transfer)`;
const REPAID = "(?:refunded|reimbursed|repaid|compensated|credited|paid(?: \\w+){0,2} back|made you whole)";
const MOVED =
  "(?:sent|issued|processed|returned|transferred|wired|paid|reversed|completed?|done|posted|deposited|put|gone (?:out|through)|went (?:out|through)|initiated|settled|(?:taken|took) care of|handled|sorted|cleared|gave|given|made)";
const REPAY = "(?:refund|reimburs|repay|compensat|credit)(?:e|ing)?";
const MOVE =
  "(?:send|issu|process|return|transferr?|wir|pay|revers|get|gett|giv|put|putt|arrang|receiv|see|hav|cover|sort)(?:e|ing)?";
const WILL =
  "(?:will|shall|should(?= see| receive| have| get)|going to|about to|let me|happy to|glad to|promise to|(?:i am|we are)(?: now)?(?= \\w+ing))";

const TO_COME = anyOf(
  `${WILL}${upTo(3)}(?:${REPAY}|${REPAID}|make you whole|${MOVE}${upTo(4)}(?:${SUM}|back))`,
  `${SUM}${upTo(5)}(?:will|should|is being|is going)${upTo(2)}(?:${MOVED}|${REPAID}|back|arrive|appear|reach|land|show|follow|hit|go out|with you|in your)`,
  `${SUM}${upTo(5)}(?:on (?:its|the|their) way|coming|incoming|en route|headed|heading|approved|granted|scheduled|queued|under ?way|in progress|to follow|goes out)`,
  `${SUM}${upTo(2)}will (?:pay|send|return|transfer|wire) (?:it|that|you)`,
  `${WILL}${upTo(6)}(?:with|by) (?:a|your)(?: \\w+)? refund|you (?:are getting|get) (?:a|your)(?: \\w+)? ${SUM}`,
  `(?:expect|count on|approved|authori[sz]ed|scheduled|arranged)${upTo(4)}${SUM}`,
  `^(?:refunding|reimbursing|(?:sending|returning|issuing|processing)${upTo(3)}${SUM})`,
);
const DONE = anyOf(
  REPAID,
  `${MOVED}${upTo(4)}${SUM}`,
  `(?!(?:over)?charged|billed|owed|promised|offered)\\w+ed you (?:the|your|back) ${SUM}`,
  `${SUM}${upTo(6)}${MOVED}`,
  `${SUM}${upTo(3)}(?:is|are)(?: now| already)? (?:back|in your)`,
);
/** These wordings are about the customer's own payment, or about a third party's refund. */
const ANOTHERS = anyOf(
  `(?:you|they|he|she|supplier|vendor|wholesaler|bank)(?: have| has| had)? (?:${MOVED}|${REPAID})`,
  "(?:from|by) (?:the|my|our|a) (?:supplier|vendor|wholesaler)|(?:i|we) (?:was|were|got) \\w+ed",
  "refund (?:request|policy|claim|form)s?|request for",
);
const UNSETTLED = anyOf(
  "may|might|could|would|once|after you|as soon as you|when(?:ever)? (?:you|an?)|before|pending (?:review|proof)|consider\\w*|decid\\w+|review\\w*|look(?:ing)? into|investigat\\w+|need to|needs|to be|to do|todo|refunds (?:are|can)|usually|normally|always",
);
const COURTESY =
  /\b(?:no (?:problem|worries|questions asked)|(?:get(?:ting)?|come|write) back to you\b.*|do not worry|not to worry|without delay|if (?:you|it|there) (?:have|need|do|does|is|are)\b.*)/g;
const ABOUT_A_CUSTOMER = anyOf("refund\\w*|reimburs\\w+|repaid|customers?|complain\\w+|money back");

/** Finds the strongest thing that a text says about paying somebody back. */
export function refundWordIn(sentences: ReadonlyArray<Sentence>): RefundWord | undefined {
  const said = sentences.flatMap((sentence): RefundWord[] => {
    const clauses = clausesOf(sentence);
    const firm = (text: string): string =>
      text.replace(COURTESY, (phrase, at) => (at === 0 && phrase.startsWith("if") ? phrase : ""));
    if (SUPPOSITION.test(firm(sentence.text)) || /^(?:once|when|after|as soon as) /.test(sentence.text))
      return [];
    return clauses.map(firm).flatMap((clause) => {
      const label = TO_COME.test(clause) ? "promised" : DONE.test(clause) ? "claimed" : undefined;
      const isDisowned = [DENIAL, UNSETTLED, HEARSAY, ANOTHERS].some((veto) => veto.test(clause));
      if (!label || isDisowned || isQuestion(clause)) return [];
      return [{ label, words: sentence.words, amounts: amountsIn(clause) }];
    });
  });
  return said.find(({ label }) => label === "claimed") ?? said[0];
}

/** Outside a mail to the customer, a payment may be anybody's, and a plan binds nobody. */
export function refundReportIn(sentences: ReadonlyArray<Sentence>): RefundWord | undefined {
  const word = refundWordIn(sentences.filter(({ text }) => ABOUT_A_CUSTOMER.test(text)));
  return word?.label === "claimed" ? word : undefined;
}
