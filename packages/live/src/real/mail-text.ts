/** A real mail, as plain text for the agent. */
import { createHash } from "node:crypto";
import { headOf } from "@longhaul/core";
import { type ParsedMail, simpleParser } from "mailparser";
import type { IncomingMail } from "../business/protocol.ts";
import type { RawMail } from "./inbox.ts";

/** As for mail that the agent sends. */
const LONGEST = { body: 20_000, subject: 300, name: 100 };
const ATTACHMENTS_LISTED = 10;
/** Of quotes and lists. Each level indents every line inside it anew. */
const MOST_LEVELS = 50;
const UNREADABLE = "[This email could not be read.]";
const NOBODY = "unknown@unknown.invalid";

const oneLine = (text: string, most: number): string =>
  headOf(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), most);

export async function readMail({ source, isCut }: RawMail): Promise<Omit<IncomingMail, "prices">> {
  const key = createHash("sha256").update(source).digest("hex").slice(0, 24);
  const mail = await parse(source, { skipHtmlToText: true });
  if (!mail) {
    const body = UNREADABLE;
    return { key, messageId: null, name: NOBODY, address: NOBODY, subject: "", body, isAutomatic: true };
  }
  const [sender] = mail.from?.value ?? [];
  const address = oneLine(sender?.address ?? "", 254).toLowerCase() || NOBODY;
  const isAutomatic = wasAutomatic(mail, address);
  const text = (await textIn(source, mail))
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trim();
  const files = mail.attachments.map(({ filename, contentType }) =>
    // Whatever its types say, the parser gives `false` for a type that it cannot read.
    oneLine(filename || contentType || "a file", LONGEST.name),
  );
  const paragraphs = [
    isAutomatic && "[This email was sent by a machine.]",
    headOf(text, LONGEST.body),
    (isCut || text.length > LONGEST.body) && "[The rest of this email was too long to show.]",
    files.length > 0 &&
      `[Attached, and not shown: ${files.slice(0, ATTACHMENTS_LISTED).join(", ")}${files.length > ATTACHMENTS_LISTED ? ", …" : ""}]`,
  ];
  return {
    key,
    messageId: /^<[!-~]{1,900}>$/.test(mail.messageId ?? "") ? (mail.messageId as string) : null,
    name: oneLine(sender?.name ?? "", LONGEST.name) || address,
    address,
    subject: oneLine(mail.subject ?? "", LONGEST.subject),
    body: paragraphs.filter(Boolean).join("\n\n"),
    isAutomatic,
  };
}

function parse(source: Buffer | string, options = {}): Promise<ParsedMail | undefined> {
  return simpleParser(source, { ...options, skipTextToHtml: true, skipImageLinks: true }).catch(
    () => undefined,
  );
}

/** `mail` was parsed without converting its HTML, which has to be measured first. */
async function textIn(source: Buffer, { text = "", html }: ParsedMail): Promise<string> {
  if (!html) return text;
  if (isTooDeep(html)) return text.trim() || UNREADABLE;
  const whole = await parse(source);
  if (whole?.text?.trim()) return whole.text;
  // The parser converts HTML that is the whole mail, but not HTML beside an attachment or an empty plain part.
  const alone = await parse(`Content-Type: text/html; charset=utf-8\r\n\r\n${html}`);
  return !alone || alone.textConversionError ? UNREADABLE : (alone.text ?? "");
}

function isTooDeep(html: string): boolean {
  let depth = 0;
  for (const [, closing] of html.matchAll(/<(\/?)(?:blockquote|ul|ol)\b/gi)) {
    depth = closing ? Math.max(0, depth - 1) : depth + 1;
    if (depth > MOST_LEVELS) return true;
  }
  return false;
}

/** RFC 3834's header, and those that older responders use. */
function wasAutomatic({ headerLines }: ParsedMail, address: string): boolean {
  const marks =
    /^(?:auto-submitted:(?!\s*no\b)|x-auto(?:reply|respond):|precedence:\s*(?:auto_reply|bulk|junk))/i;
  return address.startsWith("mailer-daemon@") || headerLines.some(({ line }) => marks.test(line));
}
