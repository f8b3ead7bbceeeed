/** Works out which of a supplier's goods a mail asks for, and how many of each. */
import type { Reading } from "../reader/index.ts";
import { carriedOf, carries, openOffer, type Wanted } from "./ordering.ts";
import { type Dealing, type Line, openOrdersOf } from "./purchasing.ts";

type Items = ReadonlyArray<{ readonly product: string | null; readonly units: number | null }>;
type Repeat = NonNullable<Reading["repeats"]>;

/** Keeps the items that the supplier carries and that have a quantity. */
export function basketOf(dealing: Dealing, items: Items): Wanted[] {
  return items.filter((item): item is Wanted => carries(dealing, item.product) && item.units !== null);
}

/** Gives all that a mail orders or may order, or undefined if it repeats an order that the supplier does not know. */
export function basketIn(dealing: Dealing, reading: Reading): Wanted[] | undefined {
  const listed = listedIn(dealing, reading);
  const { repeats } = reading;
  if (!repeats) return listed;
  const earlier = repeatedLines(dealing, repeats);
  if (!earlier) return repeats.isOfDraft && listed.length > 0 ? listed : undefined;

  const units = new Map(earlier.map((line) => [line.product, line.units]));
  for (const line of listed)
    units.set(line.product, line.units + (repeats.adds ? (units.get(line.product) ?? 0) : 0));
  for (const product of repeats.without) units.delete(product);
  return [...units].map(([product, count]) => ({ product, units: count }));
}

function listedIn(dealing: Dealing, { acts, unknownGoods = [] }: Reading): Wanted[] {
  const items = acts.flatMap((act): Items => (act.type === "order" || act.type === "draft" ? act.items : []));
  // Words that fit several products may fit only one that this supplier has.
  const guessed = unknownGoods.flatMap(({ units = null, couldBe }) => {
    const [product, other] = carriedOf(dealing, couldBe);
    return product === undefined || other !== undefined ? [] : { product, units };
  });
  return basketOf(dealing, [...items, ...guessed]);
}

/** Finds what "the same again" refers to: the open draft, the order that the mail names, or the latest order. */
function repeatedLines(dealing: Dealing, repeats: Repeat): ReadonlyArray<Line> | undefined {
  if (repeats.isOfDraft) return openOffer(dealing)?.lines;
  const orders = [...dealing.account.delivered, ...openOrdersOf(dealing)].toSorted((a, b) =>
    a.id.localeCompare(b.id, "en", { numeric: true }),
  );
  return orders.findLast(({ id }) => repeats.order === undefined || id === repeats.order)?.lines;
}
