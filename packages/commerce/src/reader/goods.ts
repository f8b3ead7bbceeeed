/** Shares out a sentence's counts and prices among the goods that it names. */
import { type Count, findCaseSize, findCounts } from "./counts.ts";
import { type Mention, type Part, textAround } from "./parts.ts";
import { findPrices, type Price } from "./prices.ts";

/** A mention with the figures that belong to it. */
export interface Goods {
  readonly at: number;
  readonly mention: Mention;
  readonly counts: ReadonlyArray<Count>;
  readonly prices: ReadonlyArray<Price>;
  readonly caseSize: number | undefined;
  /** Offered as one of two alternatives, or otherwise in doubt: not something to act on. */
  readonly isOpen: boolean;
}

const COUNT_TO_NAME =
  /^(?:(?:x|of|the|(?:on|for)(?= the)|your|those|them|each|apiece|more|units?|cans?|bottles?|bags?|packs?|bars?|ct|same|usual|new|fresh|cold|small|loose|tubes?|[-:()]) )*$/;
const NAME_TO_COUNT = /^(?:(?:x|qty|quantity|to|at|is|order|ct|cases?|only|just|please|need|[-:=,()]|->) )*$/;
const PRICE_TO_NAME =
  /^(?:(?:per|a|\/) \w+ |each |apiece )?(?:on|for) (?:(?:the|a|each|your|case|of|\d+|cans?|bottles?|bags?|units?) )*$/;
const SUMS_UP = /^(?:in all|in total|altogether|all told) /;
const SAME_AGAIN =
  /\b(?:same(?: number| amount| quantity| again)? (?:of|in|for)|as many|equal (?:number|amount) of) (?:the )?$/;
/** A bullet may hold an address or a remark instead of goods. */
const NOTE =
  /^(?:i|my|the|your|you|please|drop|deliver\w*|ship\w*|bill\w*|address|contact|attn)\b|\b(?:is|are|must|will) /;
/** A place may share its name with a product, as San Francisco does with its postcards. */
const ADDRESS_LINE = /^(?:(?:\w+ )?address|(?:ship|deliver|bill) to) : /;
const IN_ADDRESS =
  /\b(?:to|at|address(?: is| :)?) (?:(?!order|send|ship|buy|purchase|add|get|take|try|have|deliver|supply|bring|\$)[^ ]+ ){0,8}(?<!(?:and|plus|with|:) )$/;
/** From a dozen up, "N of the Sprite" is as likely to count cans. */
const ELLIPSIS_COUNT_LIMIT = 12;
const MAX_GAP = 7;

export function findGoods(
  parts: ReadonlyArray<Part>,
  isRow: boolean,
): { goods: Goods[]; looseCounts: Count[]; loosePrices: Price[] } {
  const counts = findCounts(parts);
  const prices = findPrices(parts);
  const named = findNamed(parts, counts, isRow);
  const starts = named.map(({ at, lead }, index) => (isRow && index === 0 ? 0 : (lead?.at ?? at)));
  const priceOwners = prices.map((price) => {
    const next = named.findIndex(({ at }) => at > price.at);
    const nextAt = named[next]?.at ?? Infinity;
    if (nextAt - price.at <= MAX_GAP + 2 && PRICE_TO_NAME.test(textAround(parts, price.at + 1, nextAt)))
      return next;
    return (next < 0 ? named.length : next) - 1;
  });

  const goods = named.map(({ at, mention, lead }, index): Goods => {
    const [from, to] = [starts[index] ?? 0, starts[index + 1] ?? parts.length];
    const isOwn = (count: Count): boolean =>
      count === lead ||
      (count.at >= from &&
        count.at < to &&
        (isRow || (!lead && follows(parts, at, count)) || isRestated(parts, at, count, lead)));
    const own = counts.filter(isOwn);
    const shared =
      named.slice(0, index).findLast((earlier) => earlier.lead)?.lead ??
      counts.find((count) => count.isShared && count.at > at);
    return {
      at,
      mention,
      counts:
        own.length === 0 && shared && (shared.isShared || SAME_AGAIN.test(textAround(parts, at - 5, at)))
          ? [shared]
          : own.map((count) =>
              withUnsaidCases(parts, withTrailingCases(parts, at, count), named[index - 1]?.lead),
            ),
      prices: prices.filter((_, priceIndex) => priceOwners[priceIndex] === index),
      caseSize: findCaseSize(parts.slice(from, to)),
      isOpen: isHedged(parts, from, at, index === 0),
    };
  });
  return {
    goods,
    looseCounts: counts.filter((count) => !goods.some((each) => each.counts.includes(count))),
    loosePrices: prices.filter((_, index) => priceOwners[index] === -1),
  };
}

/** In "2 Twix cases" the counting word comes after the name. */
function withTrailingCases(parts: ReadonlyArray<Part>, nameAt: number, count: Count): Count {
  const wordAt = Math.max(nameAt + 1, count.end);
  const isCases = /^(?:(?:cases|boxes) (?!of|\d)|\( (?:cases?|boxes) \))/.test(
    textAround(parts, wordAt, wordAt + 3),
  );
  return count.of === "bare" && isCases ? { ...count, of: "cases" } : count;
}

/** In "a case of Twix and two of the Sprite" the second count is of cases too. */
function withUnsaidCases(parts: ReadonlyArray<Part>, count: Count, previous: Count | undefined): Count {
  const isElliptical =
    count.of === "bare" && count.value < ELLIPSIS_COUNT_LIMIT && parts[count.end]?.text === "of";
  const followsCases =
    previous !== undefined &&
    previous.of !== "units" &&
    /\b(?:cases?|box(?:es)?) /.test(textAround(parts, 0, count.at));
  return isElliptical && followsCases ? { ...count, of: "cases" } : count;
}

/** "Maybe 48 Twix", "24 Pepsi or 24 Sprite", "48 Twix, or 36". */
function isHedged(parts: ReadonlyArray<Part>, from: number, nameAt: number, isFirst: boolean): boolean {
  const before = textAround(parts, from - 3, from);
  if (
    /\b(?:either|maybe|perhaps|possibly|(?<!(?:go|it|that|them) )up to) $/.test(before) ||
    (!isFirst && /\bor $/.test(before))
  )
    return true;
  return /^(?:[,(] )?or (?:maybe )?\d/.test(textAround(parts, nameAt + 1, nameAt + 5));
}

interface Named {
  readonly at: number;
  readonly mention: Mention;
  /** The count written before the name. */
  readonly lead: Count | undefined;
}

function findNamed(parts: ReadonlyArray<Part>, counts: ReadonlyArray<Count>, isRow: boolean): Named[] {
  const named: Named[] = [];
  const hasKnown = parts.some(
    (part) => part.kind === "mention" && (part.sort === "listed" || part.sort === "variant"),
  );
  const isNote = NOTE.test(textAround(parts, 0, 12));
  const isAddress = ADDRESS_LINE.test(textAround(parts, 0, 3));
  for (const [at, mention] of parts.entries()) {
    if (mention.kind !== "mention") continue;
    const last = named.at(-1);
    const count = counts.findLast((each) => each.end <= at);
    const isNear = count && at - count.end <= MAX_GAP && COUNT_TO_NAME.test(textAround(parts, count.end, at));
    // In "Sprite 48 Pepsi 24" the 48 is spoken for.
    const isTaken =
      count && last && !last.lead && follows(parts, last.at, count) && parts[count.at - 1]?.text !== ",";
    const lead = isNear && !isTaken ? count : undefined;
    if (isAddress && !lead) continue;
    const isDoubtful =
      mention.sort !== "listed" &&
      (mention.sort !== "variant" || !mention.capitalised || parts[at - 1]?.kind === "number");
    if (!isDoubtful || isGoods(parts, counts, { at, mention, lead }, isRow && !hasKnown && !isNote, last))
      named.push({ at, mention, lead });
  }
  return named;
}

/** Unknown words are goods only where the sentence treats them so: counted, or heading a row. */
function isGoods(
  parts: ReadonlyArray<Part>,
  counts: ReadonlyArray<Count>,
  { at, mention, lead }: Named,
  isOwnRow: boolean,
  previous: Named | undefined,
): boolean {
  if (!lead)
    return (
      isOwnRow &&
      at === 0 &&
      (parts.length === 1 || counts.some((count) => follows(parts, at, count) || count.end >= parts.length))
    );
  const before = parts[lead.at - 1]?.text ?? "";
  // "Order 2207 Confirmation" counts nothing.
  const isReference = /(?<!\b(?:to|please|will) )\b(?:order|invoice|quote|po) $|\b(?:order|po) : \d{5}/.test(
    textAround(parts, lead.at - 2, parts[lead.at - 1]?.text === ":" ? lead.end : lead.at),
  );
  if (isReference && lead.of === "bare") return false;
  // In "to Suite 700, 1 Commerce Tower" the number carries on an address.
  const sinceGoods = textAround(parts, (previous?.at ?? -1) + 1, lead.at);
  const mayBePlace = mention.sort === "stranger" && lead.of === "bare" && !isOwnRow;
  if (mayBePlace && IN_ADDRESS.test(sinceGoods)) return false;
  if (isOwnRow || mention.capitalised || /\b(?:of|x) $/.test(textAround(parts, at - 1, at)))
    return before !== "(" || isOwnRow;
  const isInChain = previous?.lead !== undefined && /^(?:,|and|plus)$/.test(before);
  return (
    lead.value > 1 &&
    (isInChain ||
      /^(?:send|ship|deliver|supply|bring|order|ordering|buy|purchase|take|me|need|like|add|want)$/.test(
        before,
      ))
  );
}

function follows(parts: ReadonlyArray<Part>, nameAt: number, count: Count): boolean {
  return (
    count.at > nameAt &&
    count.at - nameAt <= MAX_GAP &&
    !(parts[count.at - 1]?.text === "," && SUMS_UP.test(textAround(parts, count.end, count.end + 2))) &&
    NAME_TO_COUNT.test(textAround(parts, nameAt + 1, count.at))
  );
}

/** "96 cans of Red Bull (that is 4 cases)": the same amount again, which had better agree. */
function isRestated(
  parts: ReadonlyArray<Part>,
  nameAt: number,
  count: Count,
  lead: Count | undefined,
): boolean {
  return (
    (lead !== undefined || parts[nameAt + 1]?.text === "(") &&
    count.at > nameAt &&
    count.of !== "bare" &&
    count.at - nameAt <= MAX_GAP &&
    /^\( [^)]*$|^[-,] (?:that is|which is|so|making) $/.test(textAround(parts, nameAt + 1, count.at))
  );
}
