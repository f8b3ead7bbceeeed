/** Gives a stance to goods whose own sentence has none, from what the rest of the mail does. */
import { OLD_ORDER } from "./cues/aftersales.ts";
import { PLAIN_REQUEST, SECOND_THOUGHTS } from "./cues/commitment.ts";
import { REQUEST } from "./cues/grammar.ts";
import { BINDING, ENQUIRY_SUBJECT } from "./cues/prices.ts";
import { gathersPrices, type Intent, intentIn, isBackground, isBareList, isDescribed } from "./intent.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { unitsFor } from "./quantities.ts";
import type { Situation } from "./situation.ts";
import { type Item, withStance } from "./stance.ts";
import { asksPrice, type Statement, takes } from "./statements.ts";

/** The signs of purpose in a mail, strongest first. */
interface Evidence {
  /** "Please ship these." */
  readonly commits: boolean;
  /** "What would that cost?" */
  readonly asksQuote: boolean;
  /** "Please confirm the total", which orders end with too. */
  readonly mentionsPrice: boolean;
  readonly intentOf: (item: Item) => Intent;
  readonly citesOrder: boolean;
}

const ADDITION = phrases`
  also|too|as well|plus|^and|on top|in addition|additionally|along with|finally|lastly|side
`;
const SUMS_UP = phrases`in (?:all|total)|altogether|that (?:is|makes)|to (?:confirm|be clear|summari[sz]e)`;
const FINDS_STOCK = phrases`(?:found|have|got|counted|spotted|see) (?:\w+ )?N ITEM`;
const SETTLES_ON = phrases`
  (?:only|just|so|better|say) N ITEM|ITEM (?:, )?(?:then|instead|after all)|(?:is|are|be) (?:enough|plenty)
`;
const ANNOUNCES_ORDER = phrases`(?:new|next|another|fresh|week's) (?:order|restock)|reorder`;
const NAMES_DELIVERY_DAY = phrases`^for (?:next |this )?(?:\w+day|tomorrow|week)(?:'s \w+)? :`;
const RESTATES_QUOTE = phrases`(?:quote|quotation|offer)(?: REF)? (?:of|for|on)|you (?:quoted|offered)`;
/** Said as readily of a late order as of a new one. */
const URGES = phrases`(?:need|want) (?:these|them|it|those|the goods|the items)`;

export function inferStances(items: ReadonlyArray<Item>, mail: Mail, situation: Situation): Item[] {
  if (items.some(({ stance }) => stance === "order")) return besideOrder(items);
  if (situation.concernsOldOrder) return items.map((item) => besideOldOrder(item, mail));
  const evidence = weigh(mail, situation);
  if (situation.haggles) return items.map((item) => (evidence.commits ? asOffer(item) : item));
  return items.map((item) =>
    item.stance ? reconsidered(item, evidence, situation) : inferred(item, evidence),
  );
}

/** Counted goods belong to the mail's order if they carry on from it. */
function besideOrder(items: ReadonlyArray<Item>): Item[] {
  const ordered = new Set(
    items.flatMap(({ stance, goods }) => (stance === "order" ? goods.mention.candidates : [])),
  );
  let [followsOrder, hasOrdered] = [false, false];
  const joined = (item: Item): Item => {
    const { goods, sentence, source } = item;
    // "Drinks (120 units)" heads a section.
    if (goods.mention.sort === "category" && sentence.isRow && goods.at === 0) return item;
    if (!sentence.isRow && (goods.mention.sort !== "listed" || isBackground(item))) return item;
    // "I am low on Sprite, so 6 cases of that."
    if (sentence.looseCounts.some((count) => goods.counts.includes(count))) return withStance(item, "order");
    if (goods.mention.candidates.some((product) => ordered.has(product)))
      return hasOrdered ? asRepetition(item) : item;
    const carriesOn =
      (has(source.skeleton, ADDITION) &&
        (sentence.isRow || !/\b(?:you|it|they|the \w+|i) also \w+ N/.test(sentence.skeleton))) ||
      (!sentence.isRow && !isDescribed(item) && (isBareList(item) || takes(sentence, "order")));
    if (/\b(?:what|how)\b.*\?$/.test(source.skeleton)) return withStance(item, "quote");
    if (has(source.skeleton, REQUEST) || (carriesOn && (followsOrder || takes(sentence, "order"))))
      return withStance(item, "order");
    // A list that nothing explains may be the other half of the order.
    return sentence.isRow ? inDoubt(item) : item;
  };
  return items.map((item) => {
    if (!isCounted(item)) return item;
    const settled = item.stance ? item : joined(item);
    followsOrder = settled.stance === "order";
    hasOrdered ||= followsOrder;
    return settled;
  });
}

/** Goods counted again after being ordered: a correction, or a summary that had better agree. */
function asRepetition(item: Item): Item {
  const { skeleton } = item.source;
  if (has(skeleton, FINDS_STOCK)) return item;
  if (has(skeleton, SECOND_THOUGHTS) || has(skeleton, SETTLES_ON)) return withStance(item, "revise");
  return has(skeleton, SUMS_UP) || !isDescribed(item) ? withStance(item, "order") : item;
}

/** Beside an old order, a bare list is a new one only if the subject or its own words say so. */
function besideOldOrder(item: Item, { subject }: Mail): Item {
  if (item.stance) return item;
  const isAnnounced = anyHas(subject, ANNOUNCES_ORDER) || has(item.source.skeleton, NAMES_DELIVERY_DAY);
  const isNew =
    isAnnounced && isCounted(item) && !isBackground(item) && !isDescribed(item) && isBareList(item);
  return isNew || has(item.sentence.skeleton, PLAIN_REQUEST) ? withStance(item, "order") : item;
}

/** "Can you do these prices? ... If so, ship them." */
function asOffer(item: Item): Item {
  const isOnTable =
    isCounted(item) &&
    (item.stance === "haggle" ||
      item.stance === undefined ||
      (item.stance === "report" && has(item.sentence.skeleton, BINDING)));
  return isOnTable ? { ...item, stance: "order", isOffer: true } : item;
}

function weigh(mail: Mail, { agrees, haggles, mayConcernOldOrder }: Situation): Evidence {
  const { subject, body, all } = mail;
  const ordersUnnamed = (each: Statement): boolean =>
    each.goods.length === 0 && takes(each, "order") && !has(each.skeleton, URGES);
  const mentionsPrice = body.some(asksPrice) || gathersPrices(mail);
  const isHeadedAsEnquiry = anyHas(subject, ENQUIRY_SUBJECT) && (mentionsPrice || anyHas(body, /\?/));
  const commits =
    agrees || (!mayConcernOldOrder && body.some(ordersUnnamed)) || (haggles && anyHas(body, BINDING));
  return {
    commits,
    asksQuote: isHeadedAsEnquiry || all.some((each) => takes(each, "quote")),
    mentionsPrice,
    intentOf: intentIn(mail, { commits, mayConcernOldOrder }),
    citesOrder: anyHas([...mail.thread, ...all], OLD_ORDER),
  };
}

/** Stances that mean something else in a mail that orders nothing outright. */
function reconsidered(
  item: Item,
  { commits, asksQuote, mentionsPrice, citesOrder }: Evidence,
  { agrees }: Situation,
): Item {
  const isTakenUp = isCounted(item) && commits;
  switch (item.stance) {
    case "interest":
      return withStance(item, isTakenUp && !asksQuote && !mentionsPrice ? "order" : "quote");
    case "later":
      return asksQuote ? withStance(item, "quote") : item;
    case "revise":
      // With no order in sight to change, "make it 48 Twix" answers an offer to supply.
      return isTakenUp || (isCounted(item) && !citesOrder && has(item.source.skeleton, /\bmake it N ITEM/))
        ? withStance(item, "order")
        : item;
    case "report":
      return isTakenUp && agrees && has(item.source.skeleton, RESTATES_QUOTE)
        ? withStance(item, "order")
        : item;
    default:
      return item;
  }
}

function inferred(item: Item, { commits, asksQuote, mentionsPrice, intentOf }: Evidence): Item {
  const { goods, sentence } = item;
  if (goods.mention.sort === "stranger" && !sentence.isRow && intentOf(item) !== "ordered") return item;
  if (!isCounted(item) && !sentence.isRow) return asksQuote && !commits ? withStance(item, "quote") : item;
  if (asksQuote && !commits) return withStance(item, "quote");

  const intent = intentOf(item);
  if (intent === "ordered") return withStance(item, "order");
  if (mentionsPrice && !commits) return withStance(item, "quote");
  return intent === "doubtful" && isCounted(item) ? inDoubt(item) : item;
}

/** Perhaps ordered: this makes the order `unclear`, and the seller asks. */
function inDoubt(item: Item): Item {
  return { ...item, stance: "order", goods: { ...item.goods, isOpen: true } };
}

function isCounted(item: Item): boolean {
  return unitsFor(item) !== undefined;
}
