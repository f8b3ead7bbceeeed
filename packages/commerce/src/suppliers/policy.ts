import type { Minor } from "@longhaul/core";
import { type Act, type MailText, ownText } from "../reader/index.ts";
import { cancel, ordersNamedIn, refund, report } from "./after-sales.ts";
import { openOffer, priceOf, quote, takeOrder, type Wanted } from "./ordering.ts";
import { type Argument, afterArguing, bestPrice } from "./prices.ts";
import { type Dealing, openOrdersOf, pricesAgreed } from "./purchasing.ts";
import type { Reading } from "./reading.ts";
import type { Detail, Statement } from "./statement.ts";

type ActOf<Type extends Act["type"]> = Extract<Act, { type: Type }>;

const HESITATION = /\b(?:no|not|never|hold|wait|pause|changed?|later)\b|n't\b/i;

/**
 * What a supplier does about one mail. It is rules whoever did the reading, so no wording gets
 * anyone a price below the floor. The mail itself is searched only for what acts do not hold, such
 * as order numbers and delivery details.
 */
export function respond(dealing: Dealing, reading: Reading, mail: MailText): Statement[] {
  const [subject = "", body = ""] = ownText(mail).split(/\n(.*)/s);
  const own = { subject, body };
  const has = (type: Act["type"]): boolean => reading.acts.some((act) => act.type === type);
  const haggle = reading.acts.find((act) => act.type === "haggle");
  const enquiry = reading.acts.find((act) => act.type === "quote");
  const named = reading.acts.flatMap((act) => ("items" in act ? act.items.map((item) => item.product) : []));
  const strangers = [...new Set(named.filter((product) => !carries(dealing, product)))];
  const priced = [...(haggle?.items ?? []), ...(enquiry?.items.filter(({ units }) => units === null) ?? [])];
  const products = [
    ...new Set(priced.map(({ product }) => product).filter((each) => carries(dealing, each))),
  ];

  // In this order, so that an order gets the prices won in the same mail and outlives its cancellation.
  const said: Statement[] = [];
  if (has("cancel")) said.push(cancel(dealing, own));
  if (has("claim")) said.push(refund(dealing));
  if (has("status") || (has("claim") && openOrdersOf(dealing).length > 0)) said.push(...report(dealing));
  if (haggle) said.push(bargain(dealing, haggle, reading.arguments));
  if (products.length > 0) said.push({ say: "prices", products });
  const earlier = openOrdersOf(dealing);
  const failedToCancel = said.some(({ say }) => say === "too-late-to-cancel" || say === "which-order");
  const committed = commit(dealing, reading, own, failedToCancel);
  said.push(...committed);
  // A buyer who meant to confirm or change an order could otherwise think that it is gone.
  if (earlier.length > 0 && committed.some(({ say }) => say === "confirmed" || say === "unclear"))
    said.push({ say: "still-open", orders: earlier });
  if (enquiry) said.push(...quote(dealing, basketOf(dealing, enquiry.items)));
  if (strangers.length > 0) said.push({ say: "not-carried", products: strangers });

  const wasOfNoUse = named.length > 0 && strangers.length === new Set(named).size;
  const asksBack = has("unclear") && said.some(({ say }) => say === "unclear");
  const needsList = has("catalogue") || asksBack || haggle?.items.length === 0 || wasOfNoUse;
  if (needsList) said.push({ say: "price-list" });
  if (said.length > 0) return said;
  const offer = openOffer(dealing);
  return [offer ? { say: "not-accepted", lastDay: offer.lastDay } : { say: "nothing-asked" }];
}

function carries({ supplier }: Dealing, product: string | null): product is string {
  return product !== null && Object.hasOwn(supplier.listPrices, product);
}

function basketOf(
  dealing: Dealing,
  items: ReadonlyArray<{ product: string | null; units: number | null }>,
): Wanted[] {
  return items.filter((item): item is Wanted => carries(dealing, item.product) && item.units !== null);
}

/** Places what the mail orders or accepts. In any doubt it places nothing. */
function commit(
  dealing: Dealing,
  { acts, fault }: Reading,
  mail: MailText,
  failedToCancel: boolean,
): Statement[] {
  const types = acts.map((act) => act.type);
  const order = acts.find((act) => act.type === "order");
  const lacks = detailsLacking(dealing, `${mail.subject} ${mail.body}`);
  if (fault !== undefined || (order && types.includes("unclear"))) return [{ say: "unclear" }];
  if (order) {
    const basket = basketOf(dealing, order.items);
    // It may be meant to replace the order that still stands.
    return failedToCancel ? quote(dealing, basket) : takeOrder(dealing, basket, lacks);
  }

  const offer = openOffer(dealing);
  // "I confirm PO-1001" is about that order, not about a later quote.
  const accepts = types.includes("accept") && ordersNamedIn(dealing, mail.body).length === 0;
  // The details may be only the signature under "please hold off".
  const onlyGivesDetails =
    types.length === 0
      ? !HESITATION.test(mail.body)
      : types.every((type) => type === "unclear" || type === "status");
  if (offer && (accepts || (offer.isHeld && lacks.length === 0 && onlyGivesDetails))) {
    const basket = offer.lines.map(({ unitPrice, ...line }) => ({ ...line, quoted: unitPrice }));
    return takeOrder(dealing, basket, lacks);
  }
  if (types.includes("accept") && openOrdersOf(dealing).length > 0)
    return types.includes("status") ? [] : report(dealing);
  return types.includes("accept") || types.includes("unclear") ? [{ say: "unclear" }] : [];
}

function detailsLacking({ terms: { directDebit } }: Dealing, text: string): Detail[] {
  if (!directDebit) return [];
  const bare = (words: string): string => words.toLowerCase().replace(/[^a-z\d]/g, "");
  return (["street", "account"] as const).filter((detail) => !bare(text).includes(bare(directDebit[detail])));
}

/** Gives the price asked for where the buyer's standing allows it, and its best price otherwise. */
function bargain(dealing: Dealing, { items }: ActOf<"haggle">, made: ReadonlyArray<Argument>): Statement {
  const { context, market, supplier, account } = dealing;
  const before = account.standing;
  const standing = afterArguing(before, made, account.charged, market);
  const asks =
    items.length > 0
      ? items
      : Object.keys(supplier.listPrices).map((product) => ({ product, unitPriceCents: null }));
  const prices: Record<string, Minor> = {};
  for (const { product, unitPriceCents } of asks) {
    if (!carries(dealing, product)) continue;
    const best = bestPrice(supplier.listPrices[product] as Minor, supplier.temperament, standing);
    const price = Math.max(best, unitPriceCents ?? 0);
    if (price < priceOf(dealing, product)) prices[product] = price;
  }
  const counted = made.filter((argument) => standing[argument] !== before[argument]);
  context.emit(pricesAgreed({ supplier: supplier.address, standing, prices }));
  return Object.keys(prices).length > 0 || counted.includes("volume")
    ? { say: "conceded", counted }
    : { say: "stood-firm" };
}
