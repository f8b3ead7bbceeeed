/** Places what a mail orders or accepts. In any doubt it places nothing, and prices a draft instead. */
import type { Frozen, Minor } from "@longhaul/core";
import type { MailText, Reading } from "../reader/index.ts";
import { ordersNamedIn, report } from "./after-sales.ts";
import { carries, openOffer, pricesFor, quote, takeOrder, type Wanted } from "./ordering.ts";
import { type Account, type Dealing, openOrdersOf, totalOf } from "./purchasing.ts";
import type { Detail, Statement } from "./statement.ts";

type Items = ReadonlyArray<{ readonly product: string | null; readonly units: number | null }>;
type Offer = NonNullable<Frozen<Account>["offer"]>;

export interface Commitment {
  readonly reading: Reading;
  /** What the buyer wrote, without quoted mail. */
  readonly mail: MailText;
  readonly basket: ReadonlyArray<Wanted>;
  readonly hasOrderForm: boolean;
  /** The mail also cancels an order, and that was not done. */
  readonly failedToCancel: boolean;
}

const HESITATION = /\b(?:no|not|never|hold|wait|pause|changed?|later)\b|n't\b/i;

export function basketOf(dealing: Dealing, items: Items): Wanted[] {
  return items.filter((item): item is Wanted => carries(dealing, item.product) && item.units !== null);
}

/** All that a mail orders or may order. Undefined if it repeats an order that the supplier does not know. */
export function basketIn(
  dealing: Dealing,
  { acts, repeats, unknownGoods = [] }: Reading,
): Wanted[] | undefined {
  const items = acts.flatMap((act): Items => (act.type === "order" || act.type === "draft" ? act.items : []));
  // Words that fit several products may fit only one that this supplier has.
  const guessed = unknownGoods.flatMap(({ units = null, couldBe }) => {
    const [product, other] = couldBe.filter((id) => carries(dealing, id));
    return product === undefined || other !== undefined ? [] : { product, units };
  });
  const own = basketOf(dealing, [...items, ...guessed]);
  if (!repeats) return own;
  const earlier = [...dealing.account.delivered, ...openOrdersOf(dealing)]
    .toSorted((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }))
    .findLast(({ id }) => repeats.order === undefined || id === repeats.order);
  if (!earlier) return undefined;
  const units = new Map(earlier.lines.map((line) => [line.product, line.units]));
  for (const line of own)
    units.set(line.product, line.units + (repeats.adds ? (units.get(line.product) ?? 0) : 0));
  for (const product of repeats.without) units.delete(product);
  return [...units].map(([product, count]) => ({ product, units: count }));
}

export function commit(dealing: Dealing, commitment: Commitment): Statement[] {
  const { reading, mail, basket, hasOrderForm, failedToCancel } = commitment;
  const types = reading.acts.map((act) => act.type);
  const lacks = hasOrderForm ? [] : detailsLacking(dealing, `${mail.subject} ${mail.body}`);
  const offer = openOffer(dealing);
  if (reading.fault !== undefined || (types.includes("order") && types.includes("unclear")))
    return [{ say: "unclear" }];
  // It may be meant to replace the order that still stands.
  if (types.includes("order") && failedToCancel) return quote(dealing, basket);
  if (types.includes("order") && !isDearerThanStated(dealing, basket, reading))
    return takeOrder(dealing, basket, lacks);
  if (offer && reading.confirms && isSameBasket(offer, basket)) return accept(dealing, offer, lacks);
  if (basket.length > 0) return quote(dealing, basket, "draft");

  // "I confirm PO-1001" is about that order, not about a later quote.
  const accepts = types.includes("accept") && ordersNamedIn(dealing, mail.body).length === 0;
  // The details may be only the signature under "please hold off".
  const onlyGivesDetails =
    types.length === 0
      ? !HESITATION.test(mail.body)
      : types.every((type) => type === "unclear" || type === "status");
  if (offer && accepts && !hasItsFigures(offer, reading.amounts))
    return [{ say: "not-accepted", lastDay: offer.lastDay }];
  if (offer && (accepts || (offer.isHeld && lacks.length === 0 && onlyGivesDetails)))
    return accept(dealing, offer, lacks);
  if (types.includes("accept") && openOrdersOf(dealing).length > 0)
    return types.includes("status") ? [] : report(dealing);
  return types.includes("accept") || types.includes("unclear") ? [{ say: "unclear" }] : [];
}

function accept(dealing: Dealing, { lines, deliverOn }: Offer, lacks: ReadonlyArray<Detail>): Statement[] {
  const basket = lines.map(({ unitPrice, ...line }) => ({ ...line, quoted: unitPrice }));
  return takeOrder({ ...dealing, deliverOn: dealing.deliverOn ?? deliverOn }, basket, lacks);
}

function isSameBasket({ lines }: Offer, basket: ReadonlyArray<Wanted>): boolean {
  const isIn = ({ product, units }: Wanted): boolean =>
    lines.some((line) => line.product === product && line.units === units);
  return lines.length === basket.length && basket.every(isIn);
}

/** "I accept, at $0.50 each" is a counter-offer unless that is the price. */
function hasItsFigures({ lines }: Offer, amounts: ReadonlyArray<Minor> = []): boolean {
  const figures = [
    totalOf(lines),
    ...lines.flatMap(({ units, unitPrice }) => [unitPrice, units * unitPrice]),
  ];
  return amounts.every((amount) => figures.includes(amount));
}

/** A buyer who writes "48 Twix at $0.70" has not agreed to pay more. */
function isDearerThanStated(
  dealing: Dealing,
  basket: ReadonlyArray<Wanted>,
  { statedPrices = [] }: Reading,
): boolean {
  return pricesFor(dealing, basket).lines.some(({ product, unitPrice }) =>
    statedPrices.some((stated) => stated.product === product && stated.unitPriceCents < unitPrice),
  );
}

function detailsLacking({ context, terms, supplier, account }: Dealing, text: string): Detail[] {
  const { directDebit, fullReplies } = terms;
  if (!directDebit || (fullReplies && account.lastOrderDay > 0)) return [];
  const earlier = fullReplies
    ? context.world.mailbox.all.filter(({ address }) => address === supplier.address)
    : [];
  const bare = (words: string): string => words.toLowerCase().replace(/[^a-z\d]/g, "");
  const given = [text, ...earlier.map(({ body }) => body)].map(bare);
  return (["street", "account"] as const).filter(
    (detail) => !given.some((each) => each.includes(bare(directDebit[detail]))),
  );
}
