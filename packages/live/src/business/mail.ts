/** Queues the agent's mail for the real mail server, and enters in the books what was sent and received. */
import { bounce, type Mail, receiveMail, textOfMail } from "@longhaul/commerce";
import { type Order, placeOrder, pricesQuoted, supplierAt } from "@longhaul/commerce/real";
import { DAY, defineEvent, type Frozen, formatMoney, HOUR, plural } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { nameOf } from "./goods.ts";
import type { IncomingMail, OutgoingMail, SendResult } from "./protocol.ts";
import { asBuyer, type Business, type Context, changeLiveState, liveOf, type World } from "./state.ts";
import { fileTask } from "./tasks.ts";

const RETRY_MINUTES = HOUR / 4;

const mailQueued = defineEvent(
  "mail-queued",
  { mail: Schema.Natural, dueAt: Schema.Natural },
  ({ live }: World, queued) => {
    live.outbox.push(queued);
  },
);

const mailDispatched = defineEvent(
  "mail-dispatched",
  { mail: Schema.Natural, outcome: Schema.String, order: Schema.optionalKey(Schema.String) },
  ({ live }: World, { mail, order }) => {
    live.outbox = live.outbox.filter((queued) => queued.mail !== mail);
    if (order !== undefined) live.orders.set(mail, order);
  },
);

export function mailWithId({ world }: Context, id: number): Mail {
  return world.mailbox.all[id - 1] as Mail;
}

export function queueMail({ emit, now }: Context, mail: number, minutes = 0): void {
  emit(mailQueued({ mail, dueAt: now + minutes }));
}

export function dueMail(context: Context): OutgoingMail | undefined {
  const due = liveOf(context).outbox.find(({ dueAt }) => dueAt <= context.now);
  if (!due) return undefined;
  const mail = mailWithId(context, due.mail);
  return { id: mail.id, to: mail.address, subject: mail.subject, body: textOfMail(mail) };
}

export function recordSendResult(
  business: Business,
  context: Context,
  { id, outcome, reason, items, mayOrder }: SendResult,
): void {
  const mail = mailWithId(context, id);
  const { address, subject, forms } = mail;
  // An order in a mail that may have gone is booked, since it may be filled. A person can reject its delivery later.
  const mayHaveGone = (outcome === "sent" || outcome === "uncertain") && !liveOf(context).orders.has(id);
  const order = mayHaveGone ? bookOrder(business, context, mail, forms?.order ?? items) : undefined;
  if (mayHaveGone && mayOrder && !order && supplierOf(business, context, address)) {
    const text = `Email ${id} to ${address} may order goods, but could not be read with certainty, so the books have no order for it.`;
    fileTask(context, "trouble", `${text} If goods come, correct the stock.`);
    context.notify(text);
  }
  context.emit(mailDispatched({ mail: id, outcome, ...(order && { order: order.id }) }));
  if (outcome === "deferred") queueMail(context, id, RETRY_MINUTES);
  if (outcome === "refused") bounce(context, mail, reason);
  if (outcome === "uncertain") {
    const text = `This mail may or may not have gone. ${reason}\nApprove to send it again, or reject to leave it.\nTo: ${address}\nSubject: ${subject}\n\n${textOfMail(mail)}`;
    fileTask(context, "uncertain-mail", text, { type: "resend", mail: id });
  }
}

function supplierOf(business: Business, context: Context, address: string): ReturnType<typeof supplierAt> {
  const buying = asBuyer(business, context);
  return buying && supplierAt(buying.buyer, address);
}

function bookOrder(
  business: Business,
  context: Context,
  { address, forms }: Mail,
  items: SendResult["items"],
): Frozen<Order> | undefined {
  const buying = asBuyer(business, context);
  const supplier = supplierOf(business, context, address);
  if (!buying || !supplier || items.length === 0) return undefined;
  const order = placeOrder(buying.buyer, supplier, items, forms?.deliverOn);
  const lines = order.lines.map(({ product, units, unitPrice }) => {
    const price = unitPrice === 0 ? "no known price" : formatMoney(unitPrice, context.world.books.currency);
    return `  ${product}: ${units} (${nameOf(buying.market, product)}, at ${price})`;
  });
  const text = [
    `Approve when order ${order.id} has come from ${supplier.name}, or reject if it never will.`,
    ...lines,
  ];
  fileTask(context, "delivery", text.join("\n"), { type: "delivery", order: order.id });
  return order;
}

export function recordIncomingMail(business: Business, context: Context, mail: IncomingMail): void {
  const { name, address, subject, body, isAutomatic, prices } = mail;
  receiveMail(context, { address, subject, body });
  if (isAutomatic) return;
  if (!liveOf(context).names.has(address))
    changeLiveState(context, "correspondent-met", ({ names }) => names.set(address, name));
  const buying = asBuyer(business, context);
  if (buying && supplierAt(buying.buyer, address) && Object.keys(prices).length > 0)
    buying.buyer.emit(pricesQuoted({ supplier: address, prices }));
}

/**
 * Tells the agent of new mail and wakes it. Do not call it for automatic mail, or two machines could keep
 * each other awake.
 */
export function announceMail({ hours }: Business, context: Context): void {
  const hour = (context.now % DAY) / HOUR;
  // Outside working hours the agent is left asleep, and the morning's notice counts the mail.
  if (context.day > 1 && (hour < hours.from || hour >= hours.to)) return;
  const unread = context.world.mailbox.unread.length;
  context.notify(`You have ${plural(unread, "unread email")}.`, { "mail.unread": unread });
  context.wake();
}
