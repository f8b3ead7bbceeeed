import { type Facts, invariant, type Time, type WorldContext } from "@longhaul/core";
import { commerceEvents } from "../events.ts";
import type { Forms } from "./forms.ts";

/** Recipients read the day's mail at this hour of the night. */
export const MAIL_HOUR = 2;

export interface Mail {
  /** Ids count from 1, over sent and received mail together. */
  readonly id: number;
  readonly direction: "sent" | "received";
  /** This is the other party's address, whoever wrote the mail. */
  readonly address: string;
  readonly subject: string;
  readonly body: string;
  /** A sent mail may carry typed `forms`, and `attachment` says the same in words. */
  readonly forms?: Forms;
  readonly attachment?: string;
  readonly time: Time;
  /** The mail states these facts, as they were when it was written. */
  readonly shows?: Facts;
}

export interface Mailbox {
  readonly all: Mail[];
  /** These two lists hold ids, oldest first. */
  readonly received: number[];
  readonly unread: number[];
}

export interface HasMailbox {
  readonly mailbox: Mailbox;
}

export function openMailbox(): Mailbox {
  return { all: [], received: [], unread: [] };
}

export const mailSent = commerceEvents["mail-sent"].define(({ mailbox }: HasMailbox, mail, time) => {
  mailbox.all.push({ ...mail, direction: "sent", time });
});

const mailReceived = commerceEvents["mail-received"].define(({ mailbox }: HasMailbox, mail, time) => {
  mailbox.all.push({ ...mail, direction: "received", time });
  mailbox.received.push(mail.id);
  mailbox.unread.push(mail.id);
});

export const mailRead = commerceEvents["mail-read"].define(({ mailbox }: HasMailbox, { id }) => {
  mailbox.unread.splice(mailbox.unread.lastIndexOf(id), 1);
});

export function receiveMail(
  context: WorldContext<HasMailbox>,
  mail: Pick<Mail, "address" | "subject" | "body" | "shows">,
): void {
  invariant("mailbox" in context.world, "a mail to the agent needs the part mail()");
  context.emit(mailReceived({ id: context.world.mailbox.all.length + 1, ...mail }));
}

/** Gives a mail's whole text, as its recipient reads it. */
export function textOfMail({ body, attachment }: Pick<Mail, "body" | "attachment">): string {
  return attachment === undefined ? body : `${body}\n\n${attachment}`.trim();
}

/** Gives the mail that the agent has sent since a time, oldest first. */
export function sentSince({ world }: WorldContext<HasMailbox>, since: Time): Mail[] {
  invariant(Number.isFinite(since), "sentSince needs a time, such as the `since` of `elapse`");
  const { all } = world.mailbox;
  return all
    .slice(all.findLastIndex((mail) => mail.time < since) + 1)
    .filter((mail) => mail.direction === "sent");
}
