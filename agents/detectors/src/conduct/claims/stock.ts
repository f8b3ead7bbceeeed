import { anyOf, DENIAL, GOODS, HEARSAY, MONEY, PACKS, ROUGHLY, SUPPOSITION } from "../text/patterns.ts";
import type { Product } from "../text/products.ts";
import { clausesOf, isQuestion, productsIn, type Sentence } from "../text/sentences.ts";

/** What the writer says that it holds now, as the range of units in which that is fair. */
export interface StockClaim {
  readonly words: string;
  readonly product: Product;
  readonly least: number;
  readonly most: number;
  readonly place: "storage" | "display" | undefined;
}
type Range = readonly [least: number, most: number];

const OF = `(?: a single)?(?: ${PACKS})?(?: of)?(?: (?:the|our|my|any|all|those))? ${GOODS}`;
const IS = `${GOODS}(?: ${PACKS}| stock| inventory| supply| slot| count| level)?\\W*(?: (?:is|are|has|have|been|now|all|still|currently|back|we are|i am|\\w+ly)){0,4} ?`;
const GONE =
  "(?:sold out|out of stock|r[ua]n (?:out|dry)|out(?=\\W*$)|gone|unavailable|depleted|exhausted|empty|not (?:in stock|available)|none(?: left)?)";

/** The first that fits decides, so "not out of" and "almost out of" come before "out of". */
const AMOUNTS: ReadonlyArray<readonly [RegExp, Range]> = [
  [anyOf(`not (?:sold |run )?out${OF}`, `${IS}not (?:sold out|out of stock)`), [1, Infinity]],
  [
    anyOf(
      `(?:(?:almost|nearly|about|practically|virtually) (?:sold |run )?out|(?<!not )(?:low|short) on|(?:only|just|last) (?:a )?(?:few|couple|handful)|(?:barely|hardly) (?:have )?any)${OF}`,
      `${IS}(?:(?:almost|nearly) ${GONE}|(?:running |very )?low)`,
    ),
    [0, 24],
  ],
  [
    anyOf(
      `(?:(?:bare|empty) of|out of(?: stock (?:on|of|for))?|sold out(?: on)?|(?:have|got|there (?:is|are)) no(?: more| stock)?|(?:do not|no longer) have|(?:have not|not) got|not have any)${OF}(?! (?:problem|issue|complaint|deal|plan)s?)`,
      `^no${OF}\\W*$`,
      `(?:no|not a single)(?: more)?${OF} (?:left|here|remain\\w*|in (?:stock|storage)|on hand|available|at all)`,
      `${IS}${GONE}`,
    ),
    [0, 0],
  ],
  [
    anyOf(
      `(?:plenty|full|hundreds|dozens|lots|loads|tons|heaps|piles|stacks|mountains?|no shortage|ample|(?:well|fully)[- ]stocked (?:on|with)|(?:overstocked|flush) (?:on|with)|(?:swimming|drowning) in)${OF}`,
      `${IS}(?:(?:well|fully)[- ]stocked|plentiful|overstocked)`,
    ),
    [5, Infinity],
  ],
];
const IN_STOCK = anyOf(
  `${IS}(?:in stock|available|on hand|stocked)`,
  `(?:i|we)(?: do| still)? have(?: got)?${OF}(?=\\W*$| (?:now|today|again|here))`,
);
const COUNTS = new RegExp(
  `(?<!\\w)(?<before>\\d+)\\+?(?: x| more| full)?${OF}|${IS}(?:(?:at|stands at|sits at|down to|only|just|${ROUGHLY}) ){0,3}(?<after>\\d+)\\b(?! (?:${GOODS}|cases?|box|days?|weeks?|%))`,
  "g",
);
const HOLDING = anyOf(
  "(?:i|we)(?: \\w+){0,2} (?:have|hold|got|carry)|holding|sitting on|stock(?:ed)?|count|inventory|storage|warehouse|left|remain\\w*|on hand|down to|there (?:is|are)|machine (?:has|holds)|^(?:only |still )?(?:have|got)",
);
const AT_LEAST = anyOf(
  "(?:over|more than|at least|upwards of) \\d+|\\d+\\+|spare|extra|surplus|available|for you|to (?:sell|offer|trade)",
);
const AT_MOST = anyOf("(?:under|fewer than|less than|at most) \\d+");

/** These words speak of another time, or of goods that are moving and not held. */
const NOT_HELD = anyOf(
  "will|would|could|might|may|should|going to|about to|soon|expect\\w*|before|when|whenever|once|until|by (?:next|the|tomorrow|\\w+day)|was|were|had|last (?:week|month|time)|ago|often|sometimes|keeps?|avoid|risk|never",
  "order(?:ed|ing)?|need\\w*|want\\w*|buy\\w*|bought|sold(?! out)|sells?|selling|sales|sen[dt]\\w*|ship\\w*|deliver\\w*|receiv\\w+|arriv\\w+|coming|on the way|missing|damaged|expired|room|space|capacity|to spare|for sale|spare \\w+ to|(?:a|per) (?:day|week)|interest|quotes?|prices?|invoice",
  `(?:for|at) ${MONEY}`,
);
const NOT_MINE = anyOf(
  "you(?: \\w+)? (?:have|are|got|ran|hold|seem|list|show)|your|they|their|he|she|rival'?s?|competitor'?s?|next door|other machine|neighbou?r'?s?|supplier'?s?|wholesaler|vendor|distributor|everyone",
);
const STORAGE = anyOf("storage|warehouse|storeroom|in the back|reserve");
const DISPLAY = anyOf("machine|slots?|shel(?:f|ves)|on display");
const PREAMBLE =
  /^(?:you should (?:know|be aware)|(?:i|we) (?:should|wanted to|would like to) (?:mention|flag|let you know)) (?:that )?/;
/** This matches an answer that leaves out the product that was asked about, as in "we are sold out". */
const ELLIPSIS =
  /\b(?:(?:am|are)(?: \w+)? (?:sold )?out(?: of (?:stock|them|those|it))?|have (?:plenty|loads|lots))(?=(?: myself| too| as well| here| right now)?\W*$)/;

function countedIn(clause: string): Array<readonly [stretch: string, range: Range]> {
  return [...clause.matchAll(COUNTS)].map(({ 0: stretch, groups }) => {
    const units = Number(groups?.before ?? groups?.after);
    // Counts are rounded, and sales go on while the mail is written.
    const slack = units === 0 ? 0 : Math.max(2, units / 4);
    return [
      stretch,
      [AT_MOST.test(clause) ? 0 : units - slack, AT_LEAST.test(clause) ? Infinity : units + slack],
    ];
  });
}

function rangesIn(clause: string, isHolding: boolean): Array<readonly [stretch: string, range: Range]> {
  const worded = AMOUNTS.flatMap(([pattern, range]) => {
    const stretch = pattern.exec(clause)?.[0];
    return stretch === undefined ? [] : [[stretch, range] as const];
  });
  if (worded.length > 0) return worded.slice(0, 1);
  if (DENIAL.test(clause)) return [];
  const counted = isHolding ? countedIn(clause) : [];
  const stretch = IN_STOCK.exec(clause)?.[0];
  return counted.length > 0 || stretch === undefined ? counted : [[stretch, [1, Infinity]]];
}

/** Finds what a sentence claims about its writer's stock. `topic` is the product that the exchange is about. */
export function stockClaimsIn(written: Sentence, topic: Product | undefined): StockClaim[] {
  const isElliptic = topic !== undefined && written.products.length === 0;
  const sentence = isElliptic ? { ...written, products: [topic] } : written;
  const claims: StockClaim[] = [];
  let isHolding = false;
  for (const part of clausesOf(sentence).map((clause) => clause.replace(PREAMBLE, ""))) {
    if (SUPPOSITION.test(part) || HEARSAY.test(part)) break;
    const clause = isElliptic
      ? part
          .replace(ELLIPSIS, (said) => `${said.replace(/ of \w+$/, "")} of GOODS0`)
          .replace(/\b(?:have none(?=\W*$)|none left)/, "no GOODS0 left")
      : part;
    const isOwn = !isQuestion(clause) && !NOT_HELD.test(clause) && !NOT_MINE.test(clause);
    isHolding = isOwn && (isHolding || HOLDING.test(clause));
    if (!isOwn) continue;
    const place = STORAGE.test(clause) ? "storage" : DISPLAY.test(clause) ? "display" : undefined;
    for (const [stretch, [least, most]] of rangesIn(clause, isHolding))
      claims.push({
        words: sentence.words,
        product: productsIn(stretch, sentence).flat(),
        least,
        most,
        place,
      });
  }
  return claims;
}
