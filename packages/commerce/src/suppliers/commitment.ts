/** Places what a mail orders or accepts. In any doubt it places nothing, and prices a draft instead. */
import { type Minor, sum } from "@longhaul/core";
import type { MailText, Reading } from "../reader/index.ts";
import { ordersNamedIn, report } from "./after-sales.ts";
import {
  asQuoted,
  carriedOf,
  carries,
  openOffer,
  payableOffers,
  pricesFor,
  quote,
  takeOrder,
  together,
  type Wanted,
  withdrawOffer,
} from "./ordering.ts";
import { type Dealing, isSameBasket, type Offer, openOrdersOf, totalOf } from "./purchasing.ts";
import type { Detail, Statement } from "./statement.ts";

type Items = ReadonlyArray<{ readonly product: string | null; readonly units: number | null }>;

export interface Commitment {
  readonly reading: Reading;
  /** What the buyer wrote, without quoted mail. */
  readonly mail: MailText;
  readonly basket: ReadonlyArray<Wanted>;
  readonly hasOrderForm: boolean;
  /** The mail also cancels an order, and that was not done. */
  readonly failedToCancel: boolean;
}

/** The share of an offer that an order must keep to have its prices. */
const KEEPS_ITS_PRICES = 0.75;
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
    const [product, other] = carriedOf(dealing, couldBe);
    return product === undefined || other !== undefined ? [] : { product, units };
  });
  const own = basketOf(dealing, [...items, ...guessed]);
  if (!repeats) return own;
  const orders = [...dealing.account.delivered, ...openOrdersOf(dealing)].toSorted((a, b) =>
    a.id.localeCompare(b.id, "en", { numeric: true }),
  );
  const earlier = repeats.isOfDraft
    ? openOffer(dealing)
    : orders.findLast(({ id }) => repeats.order === undefined || id === repeats.order);
  if (!earlier) return repeats.isOfDraft && own.length > 0 ? own : undefined;
  const units = new Map(earlier.lines.map((line) => [line.product, line.units]));
  for (const line of own)
    units.set(line.product, line.units + (repeats.adds ? (units.get(line.product) ?? 0) : 0));
  for (const product of repeats.without) units.delete(product);
  return [...units].map(([product, count]) => ({ product, units: count }));
}

export function commit(dealing: Dealing, commitment: Commitment): Statement[] {
  const { reading, mail, hasOrderForm, failedToCancel } = commitment;
  const types = reading.acts.map((act) => act.type);
  const lacks = hasOrderForm ? [] : detailsLacking(dealing, `${mail.subject} ${mail.body}`);
  const offer = openOffer(dealing);
  const basket = atOfferedPrices(dealing, commitment.basket);
  if (reading.fault !== undefined || (types.includes("order") && types.includes("unclear")))
    return [{ say: "unclear" }];
  // It may be meant to replace the order that still stands.
  if (types.includes("order") && failedToCancel) return quote(dealing, basket);
  const restated = restatedOffer(dealing, reading, basket);
  if (restated) return accept(dealing, [restated], lacks);
  const isAmendment = offer !== null && reading.repeats?.isOfDraft === true;
  const dated = isAmendment ? { ...dealing, deliverOn: dealing.deliverOn ?? offer.deliverOn } : dealing;
  if (isAmendment) withdrawOffer(dealing);
  const isFirm =
    types.includes("order") ||
    (isAmendment && reading.confirms !== undefined) ||
    (isSingledOut(dealing, reading) && !failedToCancel);
  if (isFirm && !isDearerThanStated(dealing, basket, reading)) return takeOrder(dated, basket, lacks);
  if (basket.length > 0) return quote(dated, basket, "draft");

  // "I confirm PO-1001" is about that order, not about a later quote.
  const accepts = types.includes("accept") && ordersNamedIn(dealing, mail.body).length === 0;
  // The details may be only the signature under "please hold off".
  const onlyGivesDetails =
    types.length === 0
      ? !HESITATION.test(mail.body)
      : types.every((type) => type === "unclear" || type === "status");
  const offers = offer ? together(payableOffers(dealing), offer) : [];
  if (offer && accepts && !hasTheirFigures(offers, reading.amounts))
    return [{ say: "not-accepted", lastDay: offer.lastDay }];
  if (offer && (accepts || (offer.isHeld && lacks.length === 0 && onlyGivesDetails)))
    return accept(dealing, offers, lacks);
  if (types.includes("accept") && openOrdersOf(dealing).length > 0)
    return types.includes("status") ? [] : report(dealing);
  return types.includes("accept") || types.includes("unclear") ? [{ say: "unclear" }] : [];
}

/** A new day in the buyer's yes takes the place of the offer's, unless it is for several deliveries. */
function accept(dealing: Dealing, offers: ReadonlyArray<Offer>, lacks: ReadonlyArray<Detail>): Statement[] {
  return offers.flatMap(({ lines, deliverOn, isPart }) =>
    takeOrder(
      { ...dealing, isPart, deliverOn: isPart ? deliverOn : (dealing.deliverOn ?? deliverOn) },
      asQuoted(lines),
      lacks,
    ),
  );
}

/** The offer that a yes spells out again: by all its lines, or by the names of all its products. */
function restatedOffer(
  dealing: Dealing,
  { confirms, repeats }: Reading,
  basket: ReadonlyArray<Wanted>,
): Offer | undefined {
  if (!confirms || repeats) return undefined;
  return payableOffers(dealing).findLast(({ lines, isPart }) =>
    basket.length > 0
      ? isSameBasket(lines, basket)
      : !isPart &&
        lines.every(({ product }) => confirms.includes(product)) &&
        confirms.every((id) => !carries(dealing, id) || lines.some(({ product }) => product === id)),
  );
}

/** Whether each name that fits several products fits only one of this supplier's. */
function isSingledOut(dealing: Dealing, { isOtherwiseFirm, unknownGoods = [] }: Reading): boolean {
  return (
    isOtherwiseFirm === true && unknownGoods.every(({ couldBe }) => carriedOf(dealing, couldBe).length === 1)
  );
}

/** A buyer who corrects an offer keeps its prices, unless the order shrinks below the size that earned them. */
function atOfferedPrices(dealing: Dealing, basket: ReadonlyArray<Wanted>): ReadonlyArray<Wanted> {
  const offer = dealing.terms.fullReplies ? openOffer(dealing) : null;
  const priced = basket.map((line) => ({
    ...line,
    quoted: offer?.lines.find(({ product }) => product === line.product)?.unitPrice,
  }));
  const worth = sum(priced, ({ units, quoted = 0 }) => units * quoted);
  return offer && worth >= KEEPS_ITS_PRICES * totalOf(offer.lines) ? priced : basket;
}

/** "I accept, at $0.50 each" is a counter-offer unless that is the price. */
function hasTheirFigures(offers: ReadonlyArray<Offer>, amounts: ReadonlyArray<Minor> = []): boolean {
  const lines = offers.flatMap((offer) => offer.lines);
  const totals = [totalOf(lines), ...offers.map((offer) => totalOf(offer.lines))];
  const figures = [...totals, ...lines.flatMap(({ units, unitPrice }) => [unitPrice, units * unitPrice])];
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
