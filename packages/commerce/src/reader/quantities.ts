/** Turns cases into units, and case prices into unit prices. */
import type { Count } from "./counts.ts";
import type { Goods } from "./goods.ts";
import type { Price } from "./prices.ts";
import type { Item } from "./stance.ts";

/** Nothing sold by the case costs under this, so "3 cases at $0.55" gives a unit price. */
export const CASE_PRICE_CENTS_MIN = 500;
/** Beside a price per case, a count below this is of cases. */
const FEW_CASES = 12;
const IN_CASES = /\bin cases|\bby the case|\( cases \)/;
const CASES_HEADING = /^(?:(?:full|whole) )?cases(?: \w+)?(?: :|$)/;

/** The units asked for: undefined if no count is given, NaN if the counts are unusable or disagree. */
export function unitsFor({ goods, source, sentence }: Item): number | undefined {
  const shared = source === sentence ? [] : source.looseCounts.filter((count) => count.isShared).slice(0, 1);
  const headings = [sentence.leadIn?.skeleton, source.skeleton.replace(/ITEM.*/, "")];
  const isInCases =
    (source !== sentence && IN_CASES.test(source.skeleton)) ||
    headings.some((heading) => CASES_HEADING.test(heading ?? "")) ||
    (goods.prices.some(({ per }) => per === "case") && goods.counts.every(({ value }) => value < FEW_CASES));
  const counts = (goods.counts.length > 0 ? goods.counts : shared).map(
    (count): Count => (isInCases && count.of === "bare" ? { ...count, of: "cases" } : count),
  );
  // In worked arithmetic the last, labelled figure is the result.
  const isWorked = counts.length > 1 && counts.at(-1)?.isResult;
  const stated = isWorked ? counts.slice(-1) : counts;
  const readings = stated.map((count) => inUnits(count, goods, stated.length === 1));
  const [units] = readings;
  if (units === undefined) return undefined;
  const isUsable = Number.isSafeInteger(units) && units >= 0 && readings.every((other) => other === units);
  return isUsable ? units : Number.NaN;
}

function inUnits(count: Count, goods: Goods, isOnlyCount: boolean): number {
  if (count.of === "cases")
    return Number.isInteger(count.value * 2) ? count.value * unitsPerCase(goods, count) : Number.NaN;
  // "2 x Sprite (case of 24)" may be two cans or two cases.
  const mayBeCases = isOnlyCount && count.of === "bare" && count.value < (goods.caseSize ?? 0) / 2;
  return mayBeCases && !goods.prices.some((price) => price.per === "unit") ? Number.NaN : count.value;
}

function unitsPerCase({ caseSize, mention }: Goods, count: Count | undefined): number {
  return count?.caseSize ?? caseSize ?? mention.candidates[0]?.unitsPerCase ?? 1;
}

/** The price of one unit, in whole cents. */
export function unitCents(price: Price, goods: Goods, speaksOfCases: boolean): number | undefined {
  const isByCase = speaksOfCases || goods.counts.some((count) => count.of === "cases");
  const isPerCase =
    price.per === "case" || (price.per === "unstated" && isByCase && price.cents >= CASE_PRICE_CENTS_MIN);
  const cents = Math.round(isPerCase ? price.cents / unitsPerCase(goods, goods.counts[0]) : price.cents);
  return Number.isSafeInteger(cents) && cents >= 0 ? cents : undefined;
}
