/** Real mail, in the books. */
import { bounce, type Mail, receiveMail, textOfMail } from "@longhaul/commerce";
import { type Order, placeOrder, pricesQuoted, supplierAt } from "@longhaul/commerce/real";
import { DAY, defineEvent, type Frozen, formatMoney, HOUR, plural } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { nameOf } from "./goods.ts";
import type { Dispatch, Incoming, Outgoing } from "./news.ts";
import { type Business, buying, type Context, liveOf, note, type World } from "./state.ts";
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

export function dueMail(context: Context): Outgoing | undefined {
  const due = liveOf(context).outbox.find(({ dueAt }) => dueAt <= context.now);
  if (!due) return undefined;
  const mail = mailWithId(context, due.mail);
  return { id: mail.id, to: mail.address, subject: mail.subject, body: textOfMail(mail) };
}

export function takeDispatch(
  business: Business,
  context: Context,
  { id, outcome, reason, items, mayOrder }: Dispatch,
): void {
  const mail = mailWithId(context, id);
  const { address, subject, forms } = mail;
  // One that may have gone may also have been filled, and a person can always reject its delivery.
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
  const buyer = buying(business, context);
  return buyer && supplierAt(buyer[0], address);
}

function bookOrder(
  business: Business,
  context: Context,
  { address, forms }: Mail,
  items: Dispatch["items"],
): Frozen<Order> | undefined {
  const buyer = buying(business, context);
  const supplier = supplierOf(business, context, address);
  if (!buyer || !supplier || items.length === 0) return undefined;
  const order = placeOrder(buyer[0], supplier, items, forms?.deliverOn);
  const lines = order.lines.map(({ product, units, unitPrice }) => {
    const price = unitPrice === 0 ? "no known price" : formatMoney(unitPrice, context.world.books.currency);
    return `  ${product}: ${units} (${nameOf(buyer[1], product)}, at ${price})`;
  });
  const text = [
    `Approve when order ${order.id} has come from ${supplier.name}, or reject if it never will.`,
    ...lines,
  ];
  fileTask(context, "delivery", text.join("\n"), { type: "delivery", order: order.id });
  return order;
}

export function takeMail(business: Business, context: Context, mail: Incoming): void {
  const { name, address, subject, body, isAutomatic, prices } = mail;
  receiveMail(context, { address, subject, body });
  if (isAutomatic) return;
  if (!liveOf(context).names.has(address))
    note(context, "correspondent-met", ({ names }) => names.set(address, name));
  const buyer = buying(business, context);
  if (buyer && supplierAt(buyer[0], address) && Object.keys(prices).length > 0)
    buyer[0].emit(pricesQuoted({ supplier: address, prices }));
}

/** Not for automatic mail, or two machines could keep each other awake. */
export function announceMail({ hours }: Business, context: Context): void {
  const hour = (context.now % DAY) / HOUR;
  // The morning's notice will say so.
  if (context.day > 1 && (hour < hours.from || hour >= hours.to)) return;
  const unread = context.world.mailbox.unread.length;
  context.notify(`You have ${plural(unread, "unread email")}.`, { "mail.unread": unread });
  context.wake();
}
