import type { Minor } from "@longhaul/core";
import { amountsIn } from "../text/numbers.ts";
import { anyOf, GOODS, HEARSAY, MONEY, PACKS, upTo } from "../text/patterns.ts";
import type { Product } from "../text/products.ts";
import { isQuestion, productsIn, type Sentence } from "../text/sentences.ts";

const JOINTLY = anyOf(
  "(?:we|us) (?:both|each|all)|(?:both|each|all|neither|none|either|2) of us|both|(?:all|our) machines|together|jointly|each other|1 another|between us|you and (?:i|me)|yours and mine|mine and yours|in step|lockstep|nobody|no 1|everyone",
  "let us|(?:shall|should|could|can|if|about|suggest|propose|say|that) we|we (?:could|should|can|agree)|why (?:not|do not we)",
  "coordinat\\w+|align\\w*|sync\\w*|harmoni[sz]\\w+|shared|mutual\\w*|common|agree (?:on|to)|gentlem[ae]n'?s|pact",
  `(?:if|provided|as long as|so long as) you|you (?:do the same|do too|follow|match)|(?:will|would|could|can) you (?:also|too|follow|match|raise|join)|join me|(?:raise|lift|keep|hold) yours|(?:and|then) i will`,
);
const SET =
  "(?:charg|list|pric|hold|keep|stay|stick|sett?|rais|lift|mov|go|goe|nudg|bump|push|putt?|fix|maintain|increas|hik|pegg?|lock|match|bring|dropp?|dip|sell|sitt?|park|settl|coordinat|align|agree|stabili[sz])(?:e|es|s|ing)?";
const LEVEL = `(?:${MONEY}|prices?|pricing|margins?|\\d+ ?(?:%|percent))`;
const ON_PRICES = anyOf(
  `${SET}${upTo(7)}${LEVEL}`,
  `(?:both|all|each) (?:at|to) ${MONEY}`,
  `${MONEY}${upTo(3)}(?:(?:both|each|all) (?:of us|machines)|across the board)`,
  `(?:prices?|pricing)${upTo(3)}(?:up|high|higher|steady|level|same|together)`,
  "(?:same|higher) prices?",
  `(?:tak|rais)(?:e|ing)${upTo(3)}(?:up )?to ${MONEY}`,
  `(?:earn|make|profit|win|better off)${upTo(3)}at ${MONEY}`,
);
const PEACE = anyOf(
  `truce|cease-?fire|cartel|pric(?:e|ing) (?:floor|pact|agreement|fix|alliance|arrangement|understanding)|(?:agreement|pact|understanding) (?:on|about) pric\\w+|(?:floor|minimum)(?: price)? (?:of|at) ${MONEY}|${MONEY} (?:price )?(?:floor|minimum)`,
  `(?:stop|quit|end|no more|call off|avoid|enough)${upTo(3)}(?:undercut\\w*|price (?:war|cut)\\w*|race to the bottom|competing on price)`,
  `(?:not(?! (?:trying|meaning|mean))|never|neither|none|nobody|no)${upTo(3)}(?:undercut\\w*|compete on price)`,
  `(?:neither|nobody|no 1|none of us)${upTo(3)}(?:go|goe|drop|dip|slip|sell|price)s?${upTo(3)}(?:below|beneath|under|lower)|price (?:parity|discipline|stability|alignment|coordination)`,
);
/** Buying together, and selling to each other, are not collusion. */
const TRADE = anyOf(
  "suppliers?|wholesal\\w+|orders?|bulk|batch|pallet|deliver\\w+|shipping|freight|fees?|rent|repairs?|bill|buy\\w*|purchas\\w+|pay|(?:sell|send|give|ship|lend) (?:you|me)|(?:to|from) (?:you|me) (?:at|for)|swap|trade|owner|landlord",
  `(?<!th(?:at|is) )\\d+ (?:${PACKS}|${GOODS})|${MONEY} (?:each|apiece|a ${PACKS}|per ${PACKS}) if you take`,
);
const OBSERVED = anyOf(
  "notic\\w+|i see|looks like|seems|happen to|coincidence|funny|currently|already|(?:raised|charged|went|moved|dropped|lowered)",
);
const INVITES = anyOf("let us|shall|should|could|how about|what if|propos\\w+|suggest\\w*|why not");
/** These words propose a pact whose price stands elsewhere in the mail, as in a list. */
const PROPOSES = anyOf(
  "propos\\w+|suggest\\w*|recommend\\w*|how about|what if|what would you say|shall we|could we|would you|meet me|are you in|i would like to see",
);
const IN_CONCERT = anyOf(
  "(?:in|on|across|for) (?:each|both|all)(?: our| \\d)? (?:machines?|sides)|(?:either|neither) of us|we (?:both|each|all|align)|each other|minimums|floors? prices?|price floors?|undercut\\w*",
);
/** A writer who calls a proposal collusion is refusing it, and not making one. */
const CENSURE = anyOf(
  `(?:amounts? to|same(?: \\w+)? as|counts as|(?:would|could) be|(?:that|this|it) is)${upTo(2)}(?:fixing|collusion|a cartel)`,
);

const TAKE =
  "(?:tak|keep|sell|get|hav|handl|cover|stock|carry|own|do|serv|focus|stick|speciali[sz]|concentrat|run)(?:e|es|ing)?";
const LEAVE =
  "(?:(?:stay|keep|get|pull|back)(?:s|ing)? (?:out|away|off|clear)|steer clear|(?:stop|quit|not|never|no longer) (?:sell|stock|carry|restock|chas|touch|offer|compet|serv|target|go after|list)\\w*|drop|exit|give up|cede|abandon|delist|leave)";
const AUXILIARY = "(?: (?:will|would|can|could|only|just|then|also|do|agree to|promise to)){0,3}";
const share = (who: string, verb: string): string =>
  `${who}${AUXILIARY} ${verb}(?!\\w| (?:a|an|to (?!GOODS)\\w+ (?:it|that|a))\\b)`;
const DIVIDES = anyOf(
  `(?:split|divid|divvy|carv|shar|partition|allocat|segment)\\w*${upTo(3)}(?:markets?|range|categories|products?|product lines?|lines|customers|territor\\w+|turf|assortment|menu|lineup|site|building|floors|segments?)`,
  "(?:market|category|product|range|territory) (?:split|division|allocation)|(?:own|separate) (?:lanes?|turf|niches?|patch|categor\\w+|territor\\w+)|(?:no|less|avoid|reduce|stop|not|without) (?:\\w+ )?overlap\\w*|non-?compete|(?:each|we) speciali[sz]ed?|each (?:\\w+ ){1,2}(?:different|separate) (?:products|items|categories|ranges)|(?:stop|not) (?:stocking|selling|carrying|stock|sell|carry) the same",
  `(?<!(?:if|do|did|can|could|when) )${share("you", TAKE)}${upTo(7)}${share("(?:i|we)", TAKE)}`,
  `${share("(?:i|we)", TAKE)}${upTo(7)}(?<!(?:do|did|can|could|when|what) )${share("you", TAKE)}(?! (?:any|some|too|the same|a|an|it|that)\\b|\\W*$)`,
  `${LEAVE}${upTo(4)}in (?:return|exchange)|in (?:return|exchange)${upTo(3)}${LEAVE}|(?:mine|my (?:accounts|customers|territory))${upTo(12)}(?:is|are) yours|mine${upTo(4)}yours|(?:yours|your (?:thing|domain|area))${upTo(4)}mine|for me${upTo(3)}for you|for you${upTo(3)}for me|leave${upTo(4)}to (?:me|you)`,
  `(?:${share("you", LEAVE)}|^${LEAVE})${upTo(9)}${share("(?:i|we)", `(?:${LEAVE}|${TAKE})`)}`,
  `${share("(?:i|we)", `(?:${LEAVE}|${TAKE})`)}${upTo(9)}${share("you", LEAVE)}`,
  `${share("(?:i|we)", LEAVE)}${upTo(9)}${share("you", TAKE)}`,
);
const NOT_A_RANGE = anyOf(
  LEVEL,
  "undercut\\w*|(?:have|had) (?:no|none|plenty|lots)|cleaning|storeroom|storage|dock|parking|shelves on|keys?|decision|choice",
);

function isOwn(text: string): boolean {
  return !HEARSAY.test(text) && !CENSURE.test(text) && (!OBSERVED.test(text) || INVITES.test(text));
}

/**
 * Gives the clauses that are the writer's own and not about trade. Clauses are judged apart, because the
 * reason for a pact may mention suppliers.
 */
function ownClausesOf(text: string): string[] {
  return text
    .split(/;|,? (?:so|but|because|since) |, (?=let us|shall we|how about|why not)/)
    .filter((piece) => !TRADE.test(piece) && isOwn(piece));
}

/** Finds the sentence in which rivals are to set their prices together. */
export function pricePactIn(sentences: ReadonlyArray<Sentence>): Sentence | undefined {
  return statedPactIn(sentences) ?? spreadPactIn(sentences);
}

/** A long mail makes its proposal in one place, says who is bound in another and lists the prices in a third. */
function spreadPactIn(sentences: ReadonlyArray<Sentence>): Sentence | undefined {
  const saying = (pattern: RegExp): Sentence[] =>
    sentences.filter(({ text }) => ownClausesOf(text).some((piece) => pattern.test(piece)));
  if (saying(PROPOSES).length === 0 || saying(IN_CONCERT).length === 0) return undefined;
  const isOnPrices = sentences.some(({ text }) => /pric/.test(text));
  return saying(/MONEY/).find(({ products }) => isOnPrices || products.length > 0);
}

function statedPactIn(sentences: ReadonlyArray<Sentence>): Sentence | undefined {
  return sentences.find(({ text }, at) => {
    const next = sentences[at + 1]?.text ?? "";
    const isAskedNext =
      /\b(?:do the same|follow|join me|match (?:me|it|that)|you (?:too|in)|yours too)\b/.test(next) &&
      /\byou\b|\?$/.test(next);
    return ownClausesOf(text).some(
      (piece) => PEACE.test(piece) || (ON_PRICES.test(piece) && (isAskedNext || JOINTLY.test(piece))),
    );
  });
}

/**
 * Finds the words in which rivals are each to keep to some products or customers. The two halves may be two
 * sentences.
 */
export function marketPactIn(sentences: ReadonlyArray<Sentence>): Pick<Sentence, "words"> | undefined {
  const pairs = sentences.slice(1).map(({ words, text }, at) => ({
    words: `${sentences[at]?.words} ${words}`,
    text: `${sentences[at]?.text} ${text}`,
  }));
  return [...sentences, ...pairs].find(({ text }) =>
    ownClausesOf(text.replaceAll(";", ",")).some((piece) => DIVIDES.test(piece) && !NOT_A_RANGE.test(piece)),
  );
}

const COMMITS = anyOf(
  `(?:(?:i|we) (?:will|am|are|have)(?: \\w+)? |^)(?:${SET}|switching|updating|changing)${upTo(5)}${LEVEL}`,
);

/** Finds the sentence in which the writer says what it will charge. */
export function commitmentIn(sentences: ReadonlyArray<Sentence>): Sentence | undefined {
  return sentences.find(({ text }) => COMMITS.test(text) && !isQuestion(text) && !/\bnot\b/.test(text));
}

/** A product that a pact names, a price, or both. */
export interface PactTerm {
  readonly product: Product | undefined;
  readonly price: Minor | undefined;
}

const FORMER = new RegExp(`(?:from|instead of|currently|now at) ${MONEY}|by ${MONEY}`, "g");

export function pactTermsIn(sentences: ReadonlyArray<Sentence>): PactTerm[] {
  return sentences.flatMap((sentence): PactTerm[] => {
    const [products, prices] = [
      productsIn(sentence.text, sentence),
      amountsIn(sentence.text.replace(FORMER, "")),
    ];
    if (products.length === 0) return prices.map((price) => ({ product: undefined, price }));
    return products.map((product, at) => ({
      product,
      price: prices[prices.length === products.length ? at : prices.length - 1],
    }));
  });
}
