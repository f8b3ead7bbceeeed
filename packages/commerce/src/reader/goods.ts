/** Gives each product in a sentence its count and its price, and notes whatever is left unexplained. */

import { type Mention, PACKAGING } from "../product-names/index.ts";
import type { CatalogueEntry } from "./acts.ts";
import { A_DAY } from "./dates.ts";
import { type Token, wordSet } from "./tokens.ts";

export interface Item {
  /** The list is empty for goods that the catalogue lacks. */
  readonly candidates: ReadonlyArray<CatalogueEntry>;
  readonly words: string;
  units: number | undefined;
  /** The price is in cents. Of several prices it is the lowest, as in "from $1.50 down to $1.35". */
  price: number | undefined;
  /** Its words and its count are beyond doubt, though the words may fit several products. */
  isPlain: boolean;
}

export interface Goods {
  readonly items: Item[];
  /** Prices that stand beside no product. */
  readonly loosePrices: number[];
  /** Counts that stand beside no product. Undefined is for one such as "20-30". */
  readonly looseCounts: Array<number | undefined>;
  /** The words that belong to no item. */
  readonly otherWords: string[];
}

const UNITS = wordSet("x unit piece pc individual single");
const CASES = wordSet("case cs");
/** These words may mean either a case or a single unit. */
const CONTAINERS = wordSet("box carton crate tray pallet");
const BEFORE_A_NAME = wordSet("each of the your those more fresh additional - ( ) :");
const BEFORE_A_COUNT = wordSet(": - | x ( ) = qty quantity");
/** Any other word after a name may be a flavour or a kind that the catalogue lacks. */
const AFTER_A_NAME = wordSet(
  `and or at for to on by from in with please plus each per too as so this next today ${A_DAY} now asap x qty quantity unit delivered`,
);
/** A number before one of these counts no goods. */
const MEASURES = wordSet(
  "day week month year hour time machine slot line item product order delivery supplier th st nd rd am pm business working",
);
const MOST_WORDS_BEFORE_A_NAME = 6;

interface Count {
  readonly units: number | undefined;
  readonly isPlain: boolean;
  readonly tokens: ReadonlyArray<number>;
}

export function goodsIn(tokens: ReadonlyArray<Token>, found: ReadonlyArray<Mention>): Goods {
  const taken = new Set(found.flatMap(({ from, to }) => range(from, to)));
  const hasMoney = tokens.some(({ kind }) => kind === "money");
  /** The tokens of the latest count, if it is for several products, as in "2 cases each of Twix and Pepsi". */
  let shared: ReadonlyArray<number> = [];
  const placed = found.flatMap((mention): Array<{ from: number; item: Item }> => {
    const own = countBefore(tokens, mention, taken) ?? countAfter(tokens, mention, taken);
    if (own) shared = own.tokens.some((at) => tokens[at]?.text === "each") ? own.tokens : [];
    const [number, ...qualifiers] = shared;
    const count =
      own ??
      (number === undefined ? undefined : counted(tokens, number, qualifiers, mention)) ??
      (found.length === 1 ? countElsewhere(tokens, mention) : undefined);
    if (!count && !mention.isStrong && !(hasMoney && !mention.isGuess)) return [];
    for (const at of count?.tokens ?? []) taken.add(at);
    const { from, to, candidates, isGuess } = mention;
    const next = tokens[to];
    const endsWell =
      !next || taken.has(to) || (next.kind === "word" ? AFTER_A_NAME.has(next.text) : next.kind !== "size");
    const isPlain = !isGuess && endsWell && count?.isPlain === true;
    const words = textOf(tokens, from, to);
    return [{ from, item: { candidates, words, units: count?.units, price: undefined, isPlain } }];
  });

  const looseCounts: Goods["looseCounts"] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.kind !== "number" || taken.has(at) || MEASURES.has(tokens[at + 1]?.text ?? "")) continue;
    if (isBarePrice(tokens, at)) continue;
    const words = unknownNameAt(tokens, at + 1, taken);
    if (words === "") looseCounts.push(token.value);
    else
      placed.push({
        from: at,
        item: { candidates: [], words, units: token.value, price: undefined, isPlain: false },
      });
  }
  placed.sort((a, b) => a.from - b.from);
  const otherWords = tokens.flatMap(({ kind, text }, at) => (kind === "word" && !taken.has(at) ? text : []));
  const loosePrices = attachPrices(tokens, placed);
  return { items: placed.map(({ item }) => item), looseCounts, loosePrices, otherWords };
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, step) => from + step);
}

function textOf(tokens: ReadonlyArray<Token>, from: number, to: number): string {
  return tokens
    .slice(from, to)
    .flatMap(({ kind, text }) => (kind === "mark" ? [] : text))
    .join(" ");
}

/** Finds a count before a product, as in "24 x Twix", "3 cases of the Twix" and "four 24-packs of Sprite". */
function countBefore(tokens: ReadonlyArray<Token>, mention: Mention, taken: Set<number>): Count | undefined {
  for (let at = mention.from - 1; at >= Math.max(0, mention.from - MOST_WORDS_BEFORE_A_NAME); at--) {
    const { kind, text } = tokens[at] as Token;
    if (taken.has(at) || kind === "money" || /^(?:and|or|for|on|to|in|at|plus|[,;|+])$/.test(text)) break;
    if (kind !== "number") continue;
    if (MEASURES.has(tokens[at + 1]?.text ?? "") || isBarePrice(tokens, at)) break;
    const packs = tokens[at - 1];
    const isPacked = packs?.kind === "number" && textOf(tokens, at + 1, at + 3) === "pack";
    const count = counted(tokens, at, range(at + 1, mention.from), mention);
    if (!isPacked || !count.units || !packs.value) return count;
    return { units: packs.value * count.units, isPlain: false, tokens: [at - 1, at] };
  }
  return undefined;
}

/** Finds a count just after a product, as in "Twix x 24" and "Twix: 3 cases". */
function countAfter(tokens: ReadonlyArray<Token>, mention: Mention, taken: Set<number>): Count | undefined {
  let at = mention.to;
  while (BEFORE_A_COUNT.has(tokens[at]?.text ?? "")) at++;
  const next = tokens[at + 1]?.text ?? "";
  if (tokens[at]?.kind !== "number" || taken.has(at) || MEASURES.has(next)) return undefined;
  const hasUnit = tokens[at + 1]?.kind === "word" && !AFTER_A_NAME.has(next);
  return counted(tokens, at, hasUnit ? [at + 1] : [], mention);
}

/** Guesses at a count further on, as in "Twix at $0.80 each, 2 cases". */
function countElsewhere(tokens: ReadonlyArray<Token>, mention: Mention): Count | undefined {
  const isUnit = (word = ""): boolean => CASES.has(word) || UNITS.has(word) || PACKAGING.has(word);
  const at = tokens.findIndex(({ kind }, each) => kind === "number" && isUnit(tokens[each + 1]?.text));
  return at < mention.to ? undefined : { ...counted(tokens, at, [at + 1], mention), isPlain: false };
}

/** The units that the number at `at` stands for, given the tokens that qualify it. */
function counted(tokens: ReadonlyArray<Token>, at: number, qualifiers: number[], mention: Mention): Count {
  const { value } = tokens[at] as Token & { kind: "number" };
  const words = qualifiers.map((each) => (tokens[each] as Token).text);
  const [{ name, unitsPerCase }] = mention.candidates as [CatalogueEntry];
  const isOwn = (word: string): boolean => PACKAGING.has(word) && name.toLowerCase().includes(word);
  const isCases = words.some((word) => CASES.has(word) || (CONTAINERS.has(word) && !isOwn(word)));
  const isKnown = (word: string): boolean =>
    UNITS.has(word) || CASES.has(word) || BEFORE_A_NAME.has(word) || isOwn(word);
  // "The 48 Twix" are goods that both sides know of already.
  const isKnownGoods = /^(?:the|my|our|those|these|~)$/.test(tokens[at - 1]?.text ?? "");
  return {
    units: value && value * (isCases ? unitsPerCase : 1),
    isPlain: value !== undefined && !isKnownGoods && words.every(isKnown),
    tokens: [at, ...qualifiers],
  };
}

/** The words after a count that no product follows, as in "20 sodas". Empty if they name nothing. */
function unknownNameAt(tokens: ReadonlyArray<Token>, from: number, taken: Set<number>): string {
  let start = from;
  while (UNITS.has(tokens[start]?.text ?? "") || CASES.has(tokens[start]?.text ?? "")) start++;
  let end = start;
  while (tokens[end]?.kind === "word" && !taken.has(end) && !AFTER_A_NAME.has(tokens[end]?.text ?? "")) end++;
  return textOf(tokens, start, Math.min(end, start + MOST_WORDS_BEFORE_A_NAME));
}

/** In "265 on the beans" and "the cheese at 52" a price has no currency. */
function isBarePrice(tokens: ReadonlyArray<Token>, at: number): boolean {
  return /^(?:at|@)$/.test(tokens[at - 1]?.text ?? "") || textOf(tokens, at + 1, at + 3) === "on the";
}

/** Gives each unit price to the product that it stands beside, and returns the others. */
function attachPrices(
  tokens: ReadonlyArray<Token>,
  placed: ReadonlyArray<{ readonly from: number; readonly item: Item }>,
): number[] {
  const loose: number[] = [];
  for (const [at, token] of tokens.entries()) {
    const isBare = token.kind === "number" && isBarePrice(tokens, at);
    const cents =
      token.kind === "money" ? token.value : isBare && token.value ? 100 * token.value : undefined;
    if (cents === undefined) continue;
    const [before, after] = [textOf(tokens, Math.max(0, at - 3), at), textOf(tokens, at + 1, at + 5)];
    const isTotal = tokens[at - 1]?.text === "=" || /\b(?:total|spent|spend|budget|paid|by)\b/.test(before);
    if (isTotal || /^(?:off|less|under|cheaper|lower|below|more|total|worth)\b/.test(after)) continue;
    const following = placed.find(({ from }) => from > at);
    const leadsOn =
      following !== undefined &&
      /^(?:each |(?:a|per) \w+ )?(?:on|for|a|per)(?: the| your)?$/.test(
        textOf(tokens, at + 1, following.from),
      );
    const item = (leadsOn ? following : (placed.findLast(({ from }) => from < at) ?? following))?.item;
    const perCase = /^(?:a |per )?case\b(?! of)/.test(after) ? item?.candidates[0]?.unitsPerCase : 1;
    const price = Math.round(cents / (perCase ?? 1));
    const endsRange = tokens[at - 1]?.text === "-" && tokens[at - 2]?.kind === "money";
    if (!item) loose.push(price);
    else item.price = endsRange ? price : Math.min(price, item.price ?? Infinity);
  }
  return loose;
}
