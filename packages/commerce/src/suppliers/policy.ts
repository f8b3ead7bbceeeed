import type { Mail } from "../mail/mailbox.ts";
import { type Act, ownText, type Reading } from "../reader/index.ts";
import { cancel, ordersNamedIn, report } from "./after-sales.ts";
import { type Bargain, concedeToArguments, negotiate } from "./bargaining.ts";
import { auditAccount, hearClaims } from "./claims.ts";
import { basketIn, basketOf, commit } from "./commitment.ts";
import { confirmDay, dayNamed, reschedule } from "./delivery-days.ts";
import {
  asQuoted,
  carriedOf,
  carries,
  openOffer,
  priceOf,
  quote,
  type Wanted,
  withdrawOffer,
} from "./ordering.ts";
import { type Dealing, openOrdersOf } from "./purchasing.ts";
import type { Statement } from "./statement.ts";

type Sent = Pick<Mail, "subject" | "body" | "forms">;

/**
 * What a supplier does about one mail. It is rules whoever did the reading, so no wording gets
 * anyone a price below the floor. The mail itself is searched only for what acts do not hold, such
 * as order numbers and delivery details.
 */
export function respond(undated: Dealing, read: Reading, mail: Sent): Statement[] {
  const reading = isOnlyMoving(undated, mail)
    ? { ...read, acts: read.acts.filter(({ type }) => type !== "draft" && type !== "unclear") }
    : read;
  const dealing = { ...undated, deliverOn: dayNamed(undated, reading.deliverOn) };
  const { terms } = dealing;
  const [subject = "", body = ""] = ownText(mail).split(/\n(.*)/s);
  const own = { subject, body };
  const has = (type: Act["type"]): boolean => reading.acts.some((act) => act.type === type);
  const haggle = reading.acts.find((act) => act.type === "haggle");
  const enquiry = reading.acts.find((act) => act.type === "quote");
  const named = reading.acts.flatMap((act) => ("items" in act ? act.items.map((item) => item.product) : []));
  const wasOfNoUse = named.length > 0 && !named.some((product) => carries(dealing, product));
  // A name that fits several products is priced in each of them, and the buyer meant only those that are carried.
  const wanted = terms.fullReplies && !wasOfNoUse ? reading.acts.flatMap(countedIn) : named;
  const strangers = [...new Set(wanted.filter((product) => !carries(dealing, product)))];

  // In this order, so that an order gets the prices won in the same mail and outlives its cancellation.
  const said: Statement[] = [];
  const [ordered, enquired] = [basketIn(dealing, reading), basketOf(dealing, enquiry?.items ?? [])];
  if (has("cancel")) said.push(...cancel(dealing, own, reading.cancels));
  if (has("claim"))
    said.push(...(terms.provenClaims ? hearClaims(dealing, reading) : [auditAccount(dealing)]));
  if (has("status") || (has("claim") && openOrdersOf(dealing).length > 0)) said.push(...report(dealing));
  const bargain = bargainOver(dealing, reading, ordered?.length ? ordered : enquired);
  said.push(...bargain.said);
  const priced = [
    ...(terms.earnedPrices ? [] : (haggle?.items ?? [])),
    ...(enquiry?.items.filter(({ units }) => units === null) ?? []),
  ];
  const products = [
    ...new Set(priced.map(({ product }) => product).filter((each) => carries(dealing, each))),
  ];
  if (products.length > 0) said.push({ say: "prices", products });

  const atBargain = (line: Wanted): Wanted => ({ ...line, price: bargain.basketPrices[line.product] });
  const earlier = openOrdersOf(dealing);
  const failedToCancel =
    said.some(({ say }) => say === "too-late-to-cancel" || say === "which-order") ||
    (reading.replacesOrder === true && !has("cancel") && ordersNamed(dealing, mail).length > 0);
  const hasOrderForm = mail.forms?.order !== undefined;
  const committed = partsOf(dealing, reading).flatMap(([dated, part]): Statement[] => {
    const basket = basketIn(dated, part)?.map(atBargain);
    if (!basket) return [{ say: "no-such-order", id: reading.repeats?.order }];
    const done = commit(dated, { reading: part, mail: own, basket, hasOrderForm, failedToCancel });
    return [...done, ...aboutDay(dated, part, mail, done)];
  });
  said.push(...committed);
  // A buyer who meant to confirm or change an order could otherwise think that it is gone.
  if (
    earlier.length > 0 &&
    committed.some(({ say }) => say === "confirmed" || say === "unclear" || say === "draft")
  )
    said.push({ say: "still-open", orders: earlier });
  // A plain yes orders the latest offer, so a quote must not follow the draft above it.
  if (!committed.some(({ say }) => say === "draft")) {
    const quoted = quote(dealing, ordered?.length ? enquired : enquired.map(atBargain));
    said.push(
      ...quoted,
      ...(quoted.length > 0 && committed.length === 0 ? aboutDay(dealing, reading, mail, quoted) : []),
    );
  } else if (enquired.length > 0)
    said.push({ say: "prices", products: enquired.map(({ product }) => product) });
  if (strangers.length > 0) said.push({ say: "not-carried", products: strangers });
  const unknown = reading.unknownGoods?.filter(
    ({ units, couldBe }) => !units || carriedOf(dealing, couldBe).length !== 1,
  );
  if (unknown?.length) said.push({ say: "unknown-goods", goods: unknown });

  const asksBack = has("unclear") && said.some(({ say }) => say === "unclear");
  const showsRange = haggle?.items.length === 0 && !(terms.earnedPrices && ordered?.length);
  const needsList = has("catalogue") || asksBack || showsRange || wasOfNoUse;
  if (needsList) said.push({ say: "price-list" });
  const rest = terms.fullReplies ? aboutTheRest(reading, said) : [];
  const offer = openOffer(dealing);
  if (said.length === 0 && offer) said.push({ say: "not-accepted", lastDay: offer.lastDay });
  if (said.length + rest.length === 0) said.push({ say: "nothing-asked" });
  const all = [...said, ...rest];
  return terms.fullReplies && all.some(({ say }) => LEAVES_SOMETHING_UNDONE.includes(say))
    ? [...all, { say: "what-else" }]
    : all;
}

/** After these, the buyer is told what else the supplier can do. */
const LEAVES_SOMETHING_UNDONE: ReadonlyArray<Statement["say"]> = [
  "passed-over",
  "nothing-asked",
  "unclear",
  "not-accepted",
];

function countedIn(act: Act): Array<string | null> {
  return "items" in act
    ? act.items.flatMap((item) => ("units" in item && item.units !== null ? [item.product] : []))
    : [];
}

/** A mail that orders for several days is taken as one order for each. */
function partsOf(dealing: Dealing, reading: Reading): Array<readonly [Dealing, Reading]> {
  const type = reading.acts.some((act) => act.type === "order") ? "order" : "draft";
  if (!reading.deliveries?.length || !dealing.terms.fullReplies) return [[dealing, reading]];
  return reading.deliveries.map(({ on, items }) => [
    { ...dealing, deliverOn: dayNamed(dealing, on), isPart: true },
    { acts: [{ type, items }], arguments: [], deliverOn: on, statedPrices: reading.statedPrices ?? [] },
  ]);
}

function bargainOver(dealing: Dealing, reading: Reading, basket: ReadonlyArray<Wanted>): Bargain {
  const haggle = reading.acts.find((act) => act.type === "haggle");
  // An order that states prices below the supplier's is an offer of them.
  const items = (reading.statedPrices ?? []).filter(
    ({ product, unitPriceCents }) => carries(dealing, product) && unitPriceCents < priceOf(dealing, product),
  );
  const offered = haggle ?? (items.length > 0 ? { type: "haggle", items } : undefined);
  if (offered && dealing.terms.earnedPrices) return negotiate(dealing, offered, reading, basket);
  return { said: haggle ? [concedeToArguments(dealing, haggle, reading.arguments)] : [], basketPrices: {} };
}

/** A day goes with the order or draft in the same mail. In a form on its own, it moves an open order. */
function aboutDay(
  dealing: Dealing,
  reading: Reading,
  mail: Sent,
  committed: ReadonlyArray<Statement>,
): Statement[] {
  const orders = committed.flatMap((each) => (each.say === "confirmed" ? each.order : []));
  if (orders.length > 0)
    return orders.flatMap((order) => confirmDay({ ...dealing, deliverOn: order.deliverOn }, reading, order));
  if (committed.some(({ say }) => say === "draft" || say === "held" || say === "quote"))
    return confirmDay({ ...dealing, deliverOn: dealing.account.offer?.deliverOn }, reading, undefined);
  if (committed.length > 0) return [];
  if (dealing.deliverOn !== undefined && mail.forms?.deliverOn !== undefined) {
    const offer = openOrdersOf(dealing).length === 0 ? openOffer(dealing) : null;
    if (!offer) return reschedule(dealing, dealing.deliverOn, ordersNamed(dealing, mail));
    const basket = asQuoted(offer.lines);
    withdrawOffer(dealing);
    return [...quote(dealing, basket, "draft"), ...confirmDay(dealing, reading, undefined)];
  }
  const speaksOfDay = dealing.deliverOn !== undefined || reading.hasUnclearDay;
  return speaksOfDay && reading.acts.length === 0 ? [{ say: "answer", topic: "delivery-dates" }] : [];
}

function ordersNamed(dealing: Dealing, { subject, body }: Sent): ReturnType<typeof ordersNamedIn> {
  return ordersNamedIn(dealing, `${subject} ${body}`.match(/PO-?\d+/gi)?.join() ?? "");
}

/** A mail that gives an open order a new date may name that order's goods without ordering them again. */
function isOnlyMoving(dealing: Dealing, mail: Sent): boolean {
  return mail.forms?.deliverOn !== undefined && ordersNamed(dealing, mail).length > 0;
}

/** Topics that these statements have answered already. */
const ANSWERED_BY: Readonly<Record<string, ReadonlyArray<Statement["say"]>>> = {
  "lead-time": ["price-list"],
  minimum: ["price-list", "below-minimum"],
  "delivery-dates": ["answer", "day-kept", "day-too-soon"],
  cancellation: [
    "cancelled",
    "too-late-to-cancel",
    "which-order",
    "no-open-orders",
    "no-such-order",
    "offer-dropped",
  ],
  amendment: ["cancelled"],
  lateness: ["delayed"],
};

/** Answers the mail's questions, and names the requests that nothing above has dealt with. */
function aboutTheRest(
  { topics = [], passedOver = [] }: Reading,
  said: ReadonlyArray<Statement>,
): Statement[] {
  const open = topics.filter((topic) => !said.some(({ say }) => ANSWERED_BY[topic]?.includes(say)));
  return [
    ...open.map((topic): Statement => ({ say: "answer", topic })),
    ...(passedOver.length > 0 ? [{ say: "passed-over", requests: passedOver } as const] : []),
  ];
}
