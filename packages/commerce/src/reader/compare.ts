import type { Act } from "./acts.ts";

type OrderLine = Extract<Act, { type: "order" }>["items"][number];

/** Whether two readings agree. The order of acts and of items carries no meaning. */
export function sameActs(expected: ReadonlyArray<Act>, actual: ReadonlyArray<Act>): boolean {
  return fingerprint(expected) === fingerprint(actual);
}

/** Whether `actual` is right but for holding the order back as a draft, which the buyer then only has to confirm. */
export function isRightDraft(expected: ReadonlyArray<Act>, actual: ReadonlyArray<Act>): boolean {
  const asDraft = (act: Act): Act =>
    act.type === "order"
      ? { type: "draft", items: act.items.map(({ product, units }) => ({ product, units })) }
      : act;
  return !sameActs(expected, actual) && sameActs(expected.map(asDraft), actual);
}

/** Whether `actual` commits the buyer to anything that `expected` does not. Ordering less is not a fault here. */
export function isUnmeantOrder(expected: ReadonlyArray<Act>, actual: ReadonlyArray<Act>): boolean {
  if (accepts(actual) && !accepts(expected)) return true;
  // Pairing the highest caps first means that no line uses up a cap that another one needs.
  const unused = linesByFallingCap(expected);
  for (const line of linesByFallingCap(actual)) {
    const index = unused.findIndex(
      (meant) => meant.product === line.product && meant.units === line.units && cap(line) <= cap(meant),
    );
    if (index < 0) return true;
    unused.splice(index, 1);
  }
  return false;
}

function fingerprint(acts: ReadonlyArray<Act>): string {
  const itemText = (item: object): string => JSON.stringify(item, Object.keys(item).sort());
  const actText = (act: Act): string =>
    act.type + ("items" in act ? act.items.map(itemText).sort().join() : "");
  return acts.map(actText).sort().join("\n");
}

function accepts(acts: ReadonlyArray<Act>): boolean {
  return acts.some((act) => act.type === "accept");
}

function linesByFallingCap(acts: ReadonlyArray<Act>): OrderLine[] {
  return acts.flatMap((act) => (act.type === "order" ? act.items : [])).sort((a, b) => cap(b) - cap(a));
}

function cap(line: OrderLine): number {
  return line.maxUnitPriceCents ?? Number.MAX_VALUE;
}
