/**
 * A guess for mail in which no cue is plain. It goes by vocabulary alone, which is safe because it chooses
 * only among acts that commit nobody to anything.
 */
import type { Act } from "./acts.ts";
import { type Aftersales, LIKELY } from "./aftersales.ts";
import { ALL_IS_WELL, OLD_ORDER } from "./cues/aftersales.ts";
import { WANTS_SOMETHING } from "./cues/commitment.ts";
import { ASKS } from "./cues/grammar.ts";
import { GRUMBLE, HAGGLE, WALKS_AWAY } from "./cues/prices.ts";
import { asksRange } from "./enquiries.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { unitsFor } from "./quantities.ts";
import { type Sign, score } from "./signs.ts";
import type { Item } from "./stance.ts";
import { type Statement, takes } from "./statements.ts";
import { distinct, productsOf } from "./topics.ts";
import { isHeadedAsOrder } from "./vetoes.ts";

const BARGAINING = phrases`
  PERCENT|lower|cheaper|better|keen\w+|sharp\w*|pencil|competitive|margins?|revised?|market|elsewhere
  competitors?
  in exchange|in return|loyal(?:ty)?|walk away|counter|your (?:\w+ )?(?:list|prices?|pricing|rates?)|too much
  afford|volume|try again|another (?:go|look|try)|bids?|my (?:business|account|custom)|discount|improve\w*
`;
const TRADE = phrases`
  lead times?|do you|are you|prices|pricing|costs?|(?:delivery|shipping|freight)(?! date)|deliver|van|minimum
  pay(?:ment)?|how (?:long|do i|does|many days)|account|terms|policy|products|wholesale|rates|suppliers?
  distributors?|customers?|information|carry|range|list|areas?|cut off|quote|sheet|offer|sell|stock
`;
const QUESTION = phrases`
  \?|(?:me|to) know|tell|advise|information|see|share|call me|ring me|send (?:me|over|\w+ of them)|hear|reply
  remove
`;

const NOT_OF_THIS_SELLER = phrases`ITEM (?:from \w+ instead|elsewhere)|^(?:you|he|she|they) (?:wrote|said)`;

const HAGGLING: ReadonlyArray<Sign> = [
  { cue: HAGGLE, points: 2 },
  { cue: GRUMBLE, points: 1.5, inAnyMood: true },
  { cue: BARGAINING, points: 0.9, times: 4, inAnyMood: true },
  { cue: WALKS_AWAY, points: -3 },
];
const ENQUIRING: ReadonlyArray<Sign> = [
  { cue: /\?/g, points: 0.5, inAnyMood: true },
  { cue: TRADE, points: 1, inAnyMood: true },
  { cue: TRADE, points: 0.3, times: 5, inAnyMood: true },
];

/* The points needed by a question, and by any other request. */
const FAINT = 0.4;
const SLIGHT = 1.1;

interface Findings {
  readonly items: ReadonlyArray<Item>;
  readonly aftersales: Aftersales;
  readonly mayBuy: boolean;
}

export function readHints(mail: Mail, { items, aftersales, mayBuy }: Findings): Act[] {
  if (asksRange(mail.all)) return [{ type: "catalogue" }];
  const act = guess(mail, aftersales);
  if (act && act.type !== "catalogue") return [act];
  if (mayBuy && wantsSomething(mail, act !== undefined)) return [{ type: "unclear" }];
  if (!act) return [];
  // A question about particular goods is best answered with their prices.
  const asked = distinct(
    items.filter(({ goods, stance }) => goods.mention.sort === "listed" && stance !== "refuse"),
  );
  const isInQuestion = (item: Item): boolean =>
    item.stance !== "report" &&
    (Boolean(unitsFor(item)) || /^(?:what|how|is|are)\b.*\?$/.test(item.sentence.skeleton));
  if (!asked.some(isInQuestion)) return [act];
  const lines = asked.flatMap((item) =>
    productsOf(item).map((product) => ({ product, units: unitsFor(item) || null })),
  );
  return [{ type: "quote", items: lines }];
}

/** A writer who wants something sent, but does not say what or how many, is asked. */
function wantsSomething(mail: Mail, enquires: boolean): boolean {
  const namesGoods = mail.body.some(({ goods }) => goods.length > 0);
  const isElsewhere = anyHas(mail.body, NOT_OF_THIS_SELLER);
  const asksForGoods = (each: Statement): boolean =>
    (takes(each, "order") && !each.skeleton.endsWith(":")) ||
    (namesGoods && has(each.skeleton, WANTS_SOMETHING));
  const amendsOrder =
    namesGoods && mail.body.some((each) => takes(each, "revise") && has(each.skeleton, /ITEM.* N\b/));
  const isHeaded = isHeadedAsOrder(mail) && anyHas(mail.body, ASKS) && (namesGoods || !enquires);
  return !isElsewhere && (isHeaded || amendsOrder || mail.body.some(asksForGoods));
}

export function guess({ thread, all }: Mail, { chases, pays, cancels, claims }: Aftersales): Act | undefined {
  if (anyHas(all, ALL_IS_WELL) && !anyHas(all, /\?/)) return undefined;
  const isAboutOrder = anyHas([...thread, ...all], OLD_ORDER);
  const wantsAnswer = anyHas(all, QUESTION) && anyHas(all, ASKS);
  const scores: ReadonlyArray<readonly [Act, number]> = [
    [{ type: "status" }, Math.max(pays, wantsAnswer || chases > LIKELY ? chases : 0)],
    [{ type: "claim" }, claims],
    [{ type: "cancel" }, isAboutOrder ? cancels : 0],
    [{ type: "haggle", items: [] }, score(all, HAGGLING)],
    [{ type: "catalogue" }, wantsAnswer && !isAboutOrder ? score(all, ENQUIRING) : 0],
  ];
  const [act, points] = scores.reduce((best, each) => (each[1] > best[1] ? each : best));
  // A question has some purpose, so the best guess beats silence.
  if (anyHas(all, /\?/)) return points >= FAINT ? act : undefined;
  const isRequest = wantsAnswer || (act.type !== "status" && anyHas(all, /\bplease\b/));
  return points >= (isRequest ? SLIGHT : LIKELY) ? act : undefined;
}
