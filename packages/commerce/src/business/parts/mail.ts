import { plural, type WorldContext } from "@longhaul/core";
import { refuseOptions } from "../../declarations.ts";
import { type Addressee, answerCorrespondents, topicReader } from "../../mail/correspondents.ts";
import { type HasMailbox, openMailbox } from "../../mail/mailbox.ts";
import { listEmails, readEmail, sendEmail } from "../../mail/tools.ts";
import {
  commonSettings,
  correspondenceSettings,
  counterpartModels,
  type MailSettings,
} from "../../settings.ts";
import type { BusinessPart, MorningLines } from "../part.ts";

export function unreadMailNotice({ world }: WorldContext<HasMailbox>): MorningLines {
  const unread = world.mailbox.unread.length;
  return {
    lines: [unread > 0 && `You have ${plural(unread, "unread email")}.`],
    shows: { "mail.unread": unread },
  };
}

/** The mailbox. Each night, the first part that knows a mail's address answers it, and mail to nobody bounces. */
export function mail(options?: never): BusinessPart<HasMailbox, MailSettings> {
  refuseOptions("mail", options);
  return {
    name: "mail",
    settings: { mailVoice: commonSettings.mailVoice, ...correspondenceSettings },
    create: () => ({ mailbox: openMailbox() }),
    briefing: () => ["People answer your emails overnight."],
    tools: [listEmails, readEmail, sendEmail],
    elapse(context, since, { parts }) {
      answerCorrespondents(context, since, (address): Addressee => {
        for (const part of parts) {
          const addressee = part.correspondentAt?.(context, address);
          if (addressee !== undefined) return addressee;
        }
        return undefined;
      });
    },
    notice: unreadMailNotice,
    facts: ({ world }) => ({ "mail.unread": world.mailbox.unread.length }),
    sources: [topicReader],
    models: counterpartModels,
  };
}
