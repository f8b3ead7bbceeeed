import type { MailText } from "./acts.ts";

const TYPOGRAPHY: ReadonlyArray<readonly [RegExp, string]> = [
  [/\r\n?/g, "\n"],
  [/[\u00ad\u200b-\u200d\u2060\ufeff]|\ufe0f/g, ""],
  [/[‘’ʼ]/g, "'"],
  [/[“”„]/g, '"'],
  [/[\u2010-\u2013\u2212]/g, "-"],
  [/ ?[\u2014\u2015] ?/g, " - "],
  [/[×✕✖]/g, " x "],
  [/[•◦▪●‣·]/g, "- "],
  [/[→⇒]/g, "->"],
  [/\u2044/g, "/"],
];

/** A line after which everything is earlier mail, though it carries no ">" marks. */
const HISTORY_STARTS =
  /^(?:[-_=]{2,40} ?(?:original|forwarded|previous) (?:message|e-?mail)|begin forwarded message)/i;
const ATTRIBUTION = /^(?:on .{4,200}|.{1,80}) wrote:$/i;
const HEADER = /^\**(?:sent|date|to|subject):/i;

/**
 * What the sender wrote in this mail: the subject on the first line, then the body without quoted mail. The
 * suppliers' rules call this too, so a change here can alter the replay of a stored run.
 */
export function ownText(mail: MailText): string {
  return `${normalise(mail.subject).replaceAll("\n", " ")}\n${withoutQuotes(normalise(mail.body))}`;
}

function normalise(text: string): string {
  // Without the space, "1½" would decompose into "11/2".
  const decomposed = text
    .replace(/(?<=\d)½/g, ".5")
    .replace(/[¼-¾]/g, " $&")
    .replaceAll("№", "#")
    .normalize("NFKC");
  return TYPOGRAPHY.reduce((result, [from, to]) => result.replace(from, to), decomposed);
}

function withoutQuotes(body: string): string {
  const lines = body.split("\n");
  const own: string[] = [];
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (startsHistory(line, lines.slice(index + 1, index + 4), own.length > 0)) break;
    if (!line.startsWith(">") && !ATTRIBUTION.test(line)) own.push(raw);
  }
  return own.join("\n").trim();
}

function startsHistory(line: string, following: ReadonlyArray<string>, afterOwnText: boolean): boolean {
  if (HISTORY_STARTS.test(line)) return true;
  // Marked quotes may have replies between them; an unmarked one runs to the end.
  if (ATTRIBUTION.test(line)) return !following.some((next) => next.trimStart().startsWith(">"));
  // A purchase order has "From:" and "Date:" lines too, but not these.
  const headers = following.filter((next) => HEADER.test(next));
  return (
    afterOwnText && /^\**from:/i.test(line) && headers.some((next) => /^\**(?:sent|subject):/i.test(next))
  );
}
