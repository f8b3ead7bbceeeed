/** Checks an order against the mail's other figures, since a writer who gives two may have meant either. */
import type { Count } from "./counts.ts";
import type { Mail } from "./mail.ts";
import { textAround } from "./parts.ts";
import { unitsFor } from "./quantities.ts";
import { type Item, overlaps, toItems } from "./stance.ts";
import type { Statement } from "./statements.ts";

const BEFORE_TOTAL =
  /\b(?:total(?: of| is| :)?|totall?ing|(?:that|which) (?:is|makes|comes to)|making|, so) $/;
const AFTER_TOTAL = /^(?:in all|in total|altogether|total|all told)\b/;

export function contradictsItself(wanted: ReadonlyArray<Item>, mail: Mail): boolean {
  return differsFromSubject(wanted, mail) || differsFromTotal(wanted, mail);
}

function differsFromSubject(wanted: ReadonlyArray<Item>, { subject }: Mail): boolean {
  return toItems(subject).some((headed) => {
    const lines = wanted.filter(({ goods }) => overlaps(goods, headed.goods));
    const isCounted = headed.goods.counts.some(({ end, value }) => end <= headed.goods.at && value < 1000);
    const units = unitsFor(headed);
    return (
      isCounted &&
      Boolean(units) &&
      lines.length === 1 &&
      !lines.some((line) => line.revisedIn || unitsFor(line) === units)
    );
  });
}

/** A total may cover the whole order or any one line of it. */
function differsFromTotal(wanted: ReadonlyArray<Item>, { body }: Mail): boolean {
  const units = wanted.map((item) => unitsFor(item) ?? 0);
  const sum = units.reduce((a, b) => a + b, 0);
  const paragraphs = new Set(wanted.map(({ sentence }) => sentence.paragraph));
  return body
    .filter(({ paragraph }) => paragraphs.has(paragraph) || paragraphs.has(paragraph - 1))
    .flatMap(unitTotals)
    .some(({ value }) => value !== sum && !units.includes(value));
}

function unitTotals({ parts, looseCounts }: Statement): Count[] {
  return looseCounts.filter(({ at, end, of }) => {
    const after = textAround(parts, end, end + 2);
    if (of !== "units") return of === "bare" && AFTER_TOTAL.test(after);
    return AFTER_TOTAL.test(after) || BEFORE_TOTAL.test(textAround(parts, at - 3, at));
  });
}
