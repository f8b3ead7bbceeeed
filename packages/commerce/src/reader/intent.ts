/**
 * Weighs whether counted goods are being ordered when no cue says so outright. No one sign is enough to
 * order, and a sign against costs more than most signs in favour earn.
 */
import { ALL_IS_WELL } from "./cues/aftersales.ts";
import { FULFILMENT, PLAIN_REQUEST } from "./cues/commitment.ts";
import { COMMAND, REQUEST } from "./cues/grammar.ts";
import { LATER } from "./cues/holding-back.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import type { Item } from "./stance.ts";
import { asksPrice, clauseAround, takes } from "./statements.ts";
import { isHeadedAsOrder } from "./vetoes.ts";

export type Intent = "ordered" | "doubtful" | "mentioned";

interface Setting {
  /** Some sentence orders without naming goods: "please ship these". */
  readonly commits: boolean;
  readonly mayConcernOldOrder: boolean;
}

const ORDERED_POINTS = 3;
const DOUBTFUL_POINTS = 1;
/** "Bring 48 Twix" needs no other sign. */
const TERSE_WORDS_MAX = 5;

const BUYING = phrases`
  (?:re)?order(?:ing)?|buy(?:ing)?|purchas(?:e|ing)|needs?|needed(?= :)|wants?|require[sd]?|send|ship|deliver
  bring
  supply|add|book|restock|refill|top up|to be (?:delivered|shipped|sent)|call off|requisition|shopping list
  plac(?:e|ing)|this time|replenish|replace what
  (?:gone|going|opted|plumped) (?:for|with)
`;
/** A verb of supplying in the imperative, or one of wanting in the first person. */
const ASKS_FOR = phrases`
  ${COMMAND}(?:send|ship|deliver|bring|rush|run|shoot|fire|pop|drop|load|pack|put|give|get|book|add|order|buy|pull|pick|sling|bung) (?:\w+ ){0,4}(?:N|:) ?$
  i (?:\w+ ){0,2}(?:need|want|would like|am (?:buying|ordering|taking|having|purchasing)|will (?:have|take|buy|get)) (?:\w+ ){0,3}(?:N|:) ?$
`;
/** Talk of getting prices, as opposed to prices already given. */
const PRICING = phrases`
  (?<!(?:your|the|as|you|per|please|and|that|this) (?:\w+ )?)(?:quotes?|quotations?|estimates?|pro ?forma|bids)
  (?:collecting|gathering|inviting|seeking) (?:offers|prices)|tender|costing|priced
  (?:other|another|current|N) (?:vendors?|suppliers?|people|wholesalers?) before|shopping around
  (?:price|cost) (?:check|request|comparison)|your (?:\w+ )?(?:prices?|cost) (?:on|for|against)|compar(?:e|ing)
`;
const DENIES = phrases`not|no|never|nothing|none|cancel\w*|without`;
/** Counts of these kinds are facts about the business, not wishes. */
const STOCK_TAKING = phrases`
  stock (?:take|count|levels?)|in stock|counts?|inventory|as of|usage|figures|forecast|estimates?|guess\w*
  capacity
  holds?|layout|planogram|plan|budget|wish ?list|ideas?|for (?:your )?(?:information|records)|your order|fyi
  history
`;
/** A clause with one of these describes goods, where one without merely lists them. */
const DESCRIBES = phrases`
  is|are|has|have|had|was|were|would|could|should|can|not|no|seems?|means|makes|fits?|lasts?|charges|takes
`;

/** Goods whose own clause asks for them, whatever else the mail is doing: "for Friday, rush me 48 Twix". */
export function speaksForItself(item: Item): boolean {
  const { source, goods } = item;
  const isOwnBusiness =
    !has(source.skeleton, PRICING) &&
    !/\b(?:if|unless|whether|would|what|how)\b/.test(leadOf(item).replace("would like", "want"));
  return (
    isOwnBusiness &&
    goods.mention.sort === "listed" &&
    has(leadOf(item), ASKS_FOR) &&
    fromOwnWords(item) >= DOUBTFUL_POINTS
  );
}

/** Scores the mail once, and returns a judge for its items. */
export function intentIn(mail: Mail, { commits, mayConcernOldOrder }: Setting): (item: Item) => Intent {
  const { subject, body } = mail;
  const fromMail = total([
    [commits, 3],
    [isHeadedAsOrder(mail), 2],
    [anyHas(body, FULFILMENT), 2],
    [body.some(asksPrice), -1],
    [gathersPrices(mail), -3],
    [subject.some((each) => takes(each, "report")) && !isHeadedAsOrder(mail), -1],
    [anyHas(subject, LATER) || anyHas(subject, STOCK_TAKING), -3],
    [mayConcernOldOrder, -3],
    [anyHas(body, ALL_IS_WELL), -3],
  ]);
  return (item) => {
    const points = fromMail + fromOwnWords(item);
    return points >= ORDERED_POINTS ? "ordered" : points >= DOUBTFUL_POINTS ? "doubtful" : "mentioned";
  };
}

export function gathersPrices({ all }: Mail): boolean {
  return anyHas(all, PRICING);
}

function fromOwnWords(item: Item): number {
  const { sentence, source } = item;
  const lead = leadOf(item);
  const isBuying = has(lead, BUYING) || has(source.skeleton, PLAIN_REQUEST);
  const isListed = sentence.isRow || isBareList(item);
  return total([
    [isBuying, 2],
    [isListed || (isBuying && /(?:is|are|for|:) (?:N ITEM (?:, |and )*)*N $/.test(lead)), 1],
    [isBuying && lead.split(" ").length <= TERSE_WORDS_MAX, 1],
    [has(source.skeleton, REQUEST), 1],
    [has(source.skeleton, PLAIN_REQUEST), 1],
    [!isListed && !isBuying && !has(lead, REQUEST), -2],
    [!sentence.isRow && !isBuying && isDescribed(item), -2],
    [/^(?:just|only|another) N $/.test(lead), 2],
    [takes(source, "report") && !isBuying, -1],
    [isBackground(item), -3],
    [!sentence.isRow && !isBuying && sentence.goods.every(({ mention }) => mention.sort === "stranger"), -6],
    [has(lead.replace(/.*[,;] /, ""), DENIES) || has(lead, STOCK_TAKING), -3],
    [has(source.skeleton, LATER), -4],
    [source.skeleton.endsWith("?") && !has(source.skeleton, REQUEST), -2],
  ]);
}

function total(signs: ReadonlyArray<readonly [isPresent: boolean, points: number]>): number {
  return signs.reduce((sum, [isPresent, points]) => sum + (isPresent ? points : 0), 0);
}

/** The words that lead up to the goods: their clause so far, or the last clause above their list. */
function leadOf({ sentence, source, goods }: Item): string {
  const at = source === sentence ? (sentence.offsets[goods.at] ?? 0) : source.skeleton.length;
  const lead = source.skeleton.slice(clauseAround(source.skeleton, at, at).start, at);
  // All the goods of one chain stand or fall together.
  return lead.replace(/ITEM.*/, "");
}

export function isDescribed({ sentence, goods }: Item): boolean {
  const at = sentence.offsets[goods.at] ?? 0;
  const { start, end } = clauseAround(sentence.skeleton, at, at);
  return has(sentence.skeleton.slice(start, end).replace(/\([^()]*\)/g, ""), DESCRIBES);
}

/** Goods in brackets, or called "the 48 Twix", are already known to both sides. */
export function isBackground(item: Item): boolean {
  return isDefinite(item) || /\([^)]*$/.test(wordsBefore(item));
}

export function isDefinite(item: Item): boolean {
  return /\b(?:the|those|my) N (?:ITEM (?:,|and) N )*$/.test(wordsBefore(item));
}

function wordsBefore({ sentence, goods }: Item): string {
  return sentence.skeleton.slice(0, sentence.offsets[goods.at]);
}

/** No verb comes before the goods, so none can be doing something else with them. */
export function isBareList({ sentence }: Item): boolean {
  return /(?:^|[-,:;] )(?:(?:just|only|so|and|another|then|also|plus) )*(?:N ITEM|ITEM (?:[-:x] |qty (?:= )?)?N)/.test(
    sentence.skeleton,
  );
}
