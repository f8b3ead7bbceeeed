import {
  dayOf,
  defineTool,
  headOf,
  integer,
  plural,
  quote,
  refuse,
  text,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { addressIn, notAnAddress } from "./address.ts";
import { type HasMailbox, type Mail, mailRead, mailSent, textOfMail } from "./mailbox.ts";

type Context = WorldContext<HasMailbox>;

// A list shows no previews and one page, so that a neglected inbox cannot crowd out the context.
const PAGE_LENGTH = 10;
const LISTED_SUBJECT_LENGTH = 70;

export const listEmails = defineTool({
  name: "list_emails",
  description: `Lists the emails that you have received, ${PAGE_LENGTH} to a page: unread ones first, newest first.`,
  parameters: { page: Schema.optionalKey(integer(1, 1e6)) },
  minutes: 5,
  run({ world: { mailbox } }: Context, { page = 1 }) {
    const { all, received, unread } = mailbox;
    const shows = { "mail.unread": unread.length };
    if (received.length === 0) return { text: "Your inbox is empty.", shows };
    const pages = Math.ceil(received.length / PAGE_LENGTH);
    if (page > pages) return refuse(`Your inbox has ${plural(pages, "page")}.`);

    const end = page * PAGE_LENGTH;
    const newestUnread = new Set(unread.slice(-end).reverse());
    const newestRead = received.slice(-2 * end).filter((id) => !newestUnread.has(id));
    const lines = [...newestUnread, ...newestRead.reverse()].slice(end - PAGE_LENGTH, end).map((id) => {
      const { time, address, subject } = all[id - 1] as Mail;
      const state = newestUnread.has(id) ? "unread" : "read";
      return `${id} | ${state} | day ${dayOf(time)} | ${address} | ${headOf(subject, LISTED_SUBJECT_LENGTH)}`;
    });
    const heading = `Inbox: ${unread.length} unread of ${received.length}. Page ${page} of ${pages} (id first):`;
    return { text: [heading, ...lines].join("\n"), shows };
  },
});

export const readEmail = defineTool({
  name: "read_email",
  description: "Shows one email, by the id that list_emails or send_email gave.",
  parameters: { id: Schema.Union([Schema.Int, Schema.String]) },
  minutes: 5,
  run(context: Context, args) {
    const { all, unread } = context.world.mailbox;
    const mail = all[Number(String(args.id).replace("#", "")) - 1];
    if (!mail) return refuse(`There is no email ${quote(args.id)}. list_emails shows the ids.`);
    const { id, direction, address, time, subject, shows = {} } = mail;
    if (unread.lastIndexOf(id) !== -1) context.emit(mailRead({ id }));
    const party = `${direction === "sent" ? "To" : "From"}: ${address}`;
    return { text: `${party}\nSent: day ${dayOf(time)}\nSubject: ${subject}\n\n${textOfMail(mail)}`, shows };
  },
});

export const mailParameters = { to: Schema.String, subject: text(300), body: text(20_000) };

/** This tool is for a business that buys no goods. One that buys goods uses `defineOrderingEmail`. */
export const sendEmail = defineTool({
  name: "send_email",
  description: "Sends an email to one address. Replies come overnight.",
  parameters: mailParameters,
  minutes: 25,
  run(context: Context, { to, subject, body }) {
    const address = addressIn(to);
    return address === undefined ? notAnAddress(to) : send(context, { address, subject, body });
  },
});

export function send(
  context: Context,
  mail: Pick<Mail, "address" | "subject" | "body" | "forms" | "attachment">,
): string {
  const id = context.world.mailbox.all.length + 1;
  context.emit(mailSent({ id, ...mail, subject: mail.subject.replace(/\s+/g, " ").trim() }));
  return `Sent to ${mail.address} as email ${id}.${mail.attachment === undefined ? "" : ` Attached:\n${mail.attachment}`}`;
}
