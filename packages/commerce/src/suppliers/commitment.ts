/** Places what a mail orders or accepts. In any doubt it places nothing, and prices a draft instead. */
import { type Minor, sum } from "@longhaul/core";
import { hasAct, type MailText, type Reading } from "../reader/index.ts";
import { reportOrders } from "./after-sales.ts";
import { ordersNamedIn } from "./order-numbers.ts";
import {
  asQuoted,
  carriedOf,
  carries,
  openOffer,
  payableOffers,
  pricesFor,
  quote,
  takeOrder,
  type Wanted,
  withdrawOffer,
  withSiblingOffers,
} from "./ordering.ts";
import { type Dealing, isSameBasket, type Offer, openOrdersOf, totalOf } from "./purchasing.ts";
import type { Detail, Statement } from "./statement.ts";

/** A mail as a possible order for one delivery day. */
export interface Commitment {
  readonly reading: Reading;
  /** This is what the buyer wrote, without any earlier mail that it quotes. */
  readonly mail: MailText;
  readonly basket: ReadonlyArray<Wanted>;
  readonly hasOrderForm: boolean;
  /** The mail also asks to cancel or replace an order, and that order still stands. */
  readonly failedToCancel: boolean;
}

/** An order keeps an offer's prices if it is worth at least this share of the offer. */
const LEAST_SHARE_OF_OFFER = 0.75;
const HESITATION = /\b(?:no|not|never|hold|wait|pause|changed?|later)\b|n't\b/i;

/** Tries each meaning that a mail can have, from the most definite to the least, and acts on the first that fits. */
export function commit(dealing: Dealing, commitment: Commitment): Statement[] {
  const { reading, mail, hasOrderForm, failedToCancel } = commitment;
  const isOrder = hasAct(reading, "order");
  if (reading.fault !== undefined || (isOrder && hasAct(reading, "unclear"))) return [{ say: "unclear" }];

  const basket = atOfferedPrices(dealing, commitment.basket);
  // The new order may be meant to replace the one that still stands, so it is only quoted.
  if (isOrder && failedToCancel) return quote(dealing, basket);

  const lacks = hasOrderForm ? [] : detailsLacking(dealing, `${mail.subject} ${mail.body}`);
  const restated = restatedOffer(dealing, reading, basket);
  if (restated) return accept(dealing, [restated], lacks);

  // The offer is looked up first, because a mail that amends it withdraws it.
  const offer = openOffer(dealing);
  return (
    orderOrDraft(dealing, { ...commitment, basket }, offer, lacks) ??
    (offer && acceptOpenOffer(dealing, commitment, offer, lacks)) ??
    answerWithoutOrdering(dealing, reading)
  );
}

/** Orders the basket if the buyer surely means it, and otherwise drafts it. Gives undefined if it does neither. */
function orderOrDraft(
  dealing: Dealing,
  { reading, basket, failedToCancel }: Commitment,
  offer: Offer | null,
  lacks: ReadonlyArray<Detail>,
): Statement[] | undefined {
  const isAmendment = offer !== null && reading.repeats?.isOfDraft === true;
  const dated = isAmendment ? { ...dealing, deliverOn: dealing.deliverOn ?? offer.deliverOn } : dealing;
  if (isAmendment) withdrawOffer(dealing);
  const isFirm =
    hasAct(reading, "order") ||
    (isAmendment && reading.confirms !== undefined) ||
    (isFirmForThisSupplier(dealing, reading) && !failedToCancel);
  if (isFirm && !isDearerThanStated(dealing, basket, reading)) return takeOrder(dated, basket, lacks);
  return basket.length > 0 ? quote(dated, basket, "draft") : undefined;
}

/** Acts on a plain yes, or on the details for which an order was held. Gives undefined if the mail is neither. */
function acceptOpenOffer(
  dealing: Dealing,
  { reading, mail }: Commitment,
  offer: Offer,
  lacks: ReadonlyArray<Detail>,
): Statement[] | undefined {
  const offers = withSiblingOffers(payableOffers(dealing), offer);
  // "I confirm PO-1001" is about that order, not about a later quote.
  const saysYes = hasAct(reading, "accept") && ordersNamedIn(dealing, mail.body).length === 0;
  if (saysYes && !hasTheirFigures(offers, reading.amounts))
    return [{ say: "not-accepted", lastDay: offer.lastDay }];
  const completesHeldOrder = offer.isHeld && lacks.length === 0 && onlyGivesDetails(reading, mail);
  return saysYes || completesHeldOrder ? accept(dealing, offers, lacks) : undefined;
}

function onlyGivesDetails({ acts }: Reading, { body }: MailText): boolean {
  // The details may be no more than the signature under "please hold off".
  if (acts.length === 0) return !HESITATION.test(body);
  return acts.every(({ type }) => type === "unclear" || type === "status");
}

/** A yes with no offer to accept is taken to be about the open orders, if there are any. */
function answerWithoutOrdering(dealing: Dealing, reading: Reading): Statement[] {
  const saysYes = hasAct(reading, "accept");
  // A mail that asks for the orders' status has been given their report already.
  if (saysYes && openOrdersOf(dealing).length > 0)
    return hasAct(reading, "status") ? [] : reportOrders(dealing);
  return saysYes || hasAct(reading, "unclear") ? [{ say: "unclear" }] : [];
}

/** Orders the offers. A new day in the buyer's yes replaces an offer's own, unless the offer is one of several deliveries. */
function accept(dealing: Dealing, offers: ReadonlyArray<Offer>, lacks: ReadonlyArray<Detail>): Statement[] {
  return offers.flatMap(({ lines, deliverOn, isPart }) =>
    takeOrder(
      { ...dealing, isPart, deliverOn: isPart ? deliverOn : (dealing.deliverOn ?? deliverOn) },
      asQuoted(lines),
      lacks,
    ),
  );
}

/** Finds the offer that a yes spells out again, by all its lines, or by the names of all its products. */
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

/** A draft whose only doubt is an ambiguous name is firm if this supplier carries just one product of that name. */
function isFirmForThisSupplier(dealing: Dealing, { isOtherwiseFirm, unknownGoods = [] }: Reading): boolean {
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
  return offer && worth >= LEAST_SHARE_OF_OFFER * totalOf(offer.lines) ? priced : basket;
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

/** Lists the details that a direct debit needs and that the buyer has not given. */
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
