/**
 * What a supplier does about one mail. Rules decide, whoever read the mail, so no wording gets a buyer a price
 * below the supplier's floor. The mail's own text is searched only for what a reading does not hold, such as
 * order numbers and delivery details.
 */
import { actIn, hasAct, type MailText, ownText, type Reading } from "../reader/index.ts";
import { cancel, reportOrders } from "./after-sales.ts";
import { type Bargain, concedeToArguments, negotiate } from "./bargaining.ts";
import { basketIn, basketOf } from "./basket.ts";
import { auditAccount, hearClaims } from "./claims.ts";
import { commit } from "./commitment.ts";
import { answerAboutDay, dayNamed } from "./delivery-days.ts";
import { closingRemarks, goodsLeftOut, namesOnlyUncarriedGoods } from "./left-undone.ts";
import { ordersNamedInFull } from "./order-numbers.ts";
import { carries, priceOf, quote, type Wanted } from "./ordering.ts";
import { type Dealing, openOrdersOf } from "./purchasing.ts";
import type { SentMail } from "./reading.ts";
import { type Statement, saysAny } from "./statement.ts";

/** A buyer's mail, with what the supplier took it to ask. */
interface Request {
  readonly mail: SentMail;
  /** This is what the buyer wrote in the mail, without any earlier mail that it quotes. */
  readonly own: MailText;
  readonly reading: Reading;
  /** These are the carried goods that the mail orders, and those for which it only asks a quote. */
  readonly ordered: ReadonlyArray<Wanted>;
  readonly enquired: ReadonlyArray<Wanted>;
}

/**
 * Acts on a mail, and gives what the supplier says in reply. Cancelling comes before ordering, so that a new
 * order survives a cancellation in the same mail. Bargaining does too, so that the order gets the new prices.
 */
export function respond(undated: Dealing, read: Reading, mail: SentMail): Statement[] {
  const dealing = { ...undated, deliverOn: dayNamed(undated, read.deliverOn) };
  const request = requestIn(dealing, read, mail);

  const aboutEarlierOrders = handleEarlierOrders(dealing, request);
  const bargain = bargainOver(dealing, request);
  const prices = pricesAskedFor(dealing, request);
  const aboutNewOrders = handleNewOrders(dealing, request, bargain, aboutEarlierOrders);
  const quoted = quoteEnquiry(dealing, request, bargain, aboutNewOrders);

  const said = [...aboutEarlierOrders, ...bargain.said, ...prices, ...aboutNewOrders, ...quoted];
  said.push(...goodsLeftOut(dealing, request.reading));
  if (needsPriceList(dealing, request, said)) said.push({ say: "price-list" });
  return [...said, ...closingRemarks(dealing, request.reading, said)];
}

function requestIn(dealing: Dealing, read: Reading, mail: SentMail): Request {
  // A mail that gives an open order a new date may name that order's goods without ordering them again.
  const movesAnOrder = mail.forms?.deliverOn !== undefined && ordersNamedInFull(dealing, mail).length > 0;
  const reading = movesAnOrder
    ? { ...read, acts: read.acts.filter(({ type }) => type !== "draft" && type !== "unclear") }
    : read;
  const [subject = "", body = ""] = ownText(mail).split(/\n(.*)/s);
  return {
    mail,
    own: { subject, body },
    reading,
    ordered: basketIn(dealing, reading) ?? [],
    enquired: basketOf(dealing, actIn(reading, "quote")?.items ?? []),
  };
}

/** Cancels orders, hears claims, and says how the open orders stand. */
function handleEarlierOrders(dealing: Dealing, { reading, own }: Request): Statement[] {
  const said: Statement[] = [];
  if (hasAct(reading, "cancel")) said.push(...cancel(dealing, own, reading.cancels));
  const isClaim = hasAct(reading, "claim");
  if (isClaim)
    said.push(...(dealing.terms.provenClaims ? hearClaims(dealing, reading) : [auditAccount(dealing)]));
  if (hasAct(reading, "status") || (isClaim && openOrdersOf(dealing).length > 0))
    said.push(...reportOrders(dealing));
  return said;
}

function bargainOver(dealing: Dealing, { reading, ordered, enquired }: Request): Bargain {
  const haggle = actIn(reading, "haggle");
  if (!dealing.terms.earnedPrices)
    return { said: haggle ? [concedeToArguments(dealing, haggle, reading.arguments)] : [], basketPrices: {} };

  // An order that states prices below the supplier's counts as an offer of those prices.
  const items = (reading.statedPrices ?? []).filter(
    ({ product, unitPriceCents }) => carries(dealing, product) && unitPriceCents < priceOf(dealing, product),
  );
  const offered = haggle ?? (items.length > 0 ? { type: "haggle", items } : undefined);
  if (!offered) return { said: [], basketPrices: {} };
  return negotiate(dealing, offered, reading, ordered.length > 0 ? ordered : enquired);
}

function atBargainPrices(basket: ReadonlyArray<Wanted>, { basketPrices }: Bargain): Wanted[] {
  return basket.map((line) => ({ ...line, price: basketPrices[line.product] }));
}

/** Gives the unit prices of the products that the buyer asked about without giving a quantity. */
function pricesAskedFor(dealing: Dealing, { reading }: Request): Statement[] {
  // With `earnedPrices`, the counter-offer has already given the prices that were haggled over.
  const haggled = dealing.terms.earnedPrices ? [] : (actIn(reading, "haggle")?.items ?? []);
  const uncounted = actIn(reading, "quote")?.items.filter(({ units }) => units === null) ?? [];
  const named = [...haggled, ...uncounted].map(({ product }) => product);
  const products = [...new Set(named.filter((product) => carries(dealing, product)))];
  return products.length > 0 ? [{ say: "prices", products }] : [];
}

/** Places or drafts what the mail orders, once for each day on which it wants a delivery. */
function handleNewOrders(
  dealing: Dealing,
  { mail, own, reading }: Request,
  bargain: Bargain,
  aboutEarlierOrders: ReadonlyArray<Statement>,
): Statement[] {
  const earlier = openOrdersOf(dealing);
  const replacesWithoutCancelling =
    reading.replacesOrder === true &&
    !hasAct(reading, "cancel") &&
    ordersNamedInFull(dealing, mail).length > 0;
  const failedToCancel =
    replacesWithoutCancelling || saysAny(aboutEarlierOrders, "too-late-to-cancel", "which-order");
  const hasOrderForm = mail.forms?.order !== undefined;

  const said = splitByDeliveryDay(dealing, reading).flatMap(([dated, part]): Statement[] => {
    const wanted = basketIn(dated, part);
    if (!wanted) return [{ say: "no-such-order", id: reading.repeats?.order }];
    const basket = atBargainPrices(wanted, bargain);
    const done = commit(dated, { reading: part, mail: own, basket, hasOrderForm, failedToCancel });
    return [...done, ...answerAboutDay(dated, part, mail, done)];
  });
  // A buyer who meant to confirm or change an earlier order could otherwise think that it is gone.
  if (earlier.length > 0 && saysAny(said, "confirmed", "unclear", "draft"))
    said.push({ say: "still-open", orders: earlier });
  return said;
}

/** A mail that orders for several days is taken as one order for each day. */
function splitByDeliveryDay(dealing: Dealing, reading: Reading): Array<readonly [Dealing, Reading]> {
  if (!reading.deliveries?.length || !dealing.terms.fullReplies) return [[dealing, reading]];
  const type = hasAct(reading, "order") ? "order" : "draft";
  return reading.deliveries.map(({ on, items }) => [
    { ...dealing, deliverOn: dayNamed(dealing, on), isPart: true },
    { acts: [{ type, items }], arguments: [], deliverOn: on, statedPrices: reading.statedPrices ?? [] },
  ]);
}

function quoteEnquiry(
  dealing: Dealing,
  { mail, reading, ordered, enquired }: Request,
  bargain: Bargain,
  aboutNewOrders: ReadonlyArray<Statement>,
): Statement[] {
  if (enquired.length === 0) return [];
  // A plain yes orders the latest offer, so a quote must not take the place of a draft in the same reply.
  if (saysAny(aboutNewOrders, "draft"))
    return [{ say: "prices", products: enquired.map(({ product }) => product) }];
  // The bargain was over the order if the mail has one, and otherwise over this enquiry.
  const quoted = quote(dealing, ordered.length > 0 ? enquired : atBargainPrices(enquired, bargain));
  return aboutNewOrders.length > 0 ? quoted : [...quoted, ...answerAboutDay(dealing, reading, mail, quoted)];
}

function needsPriceList(
  dealing: Dealing,
  { reading, ordered }: Request,
  said: ReadonlyArray<Statement>,
): boolean {
  const wasAskedToClarify = hasAct(reading, "unclear") && saysAny(said, "unclear");
  const hagglesOverWholeRange = actIn(reading, "haggle")?.items.length === 0;
  const hasSeenNewPrices = dealing.terms.earnedPrices && ordered.length > 0;
  return (
    hasAct(reading, "catalogue") ||
    wasAskedToClarify ||
    (hagglesOverWholeRange && !hasSeenNewPrices) ||
    namesOnlyUncarriedGoods(dealing, reading)
  );
}
