/** A mail as the rules see it: the sender's own words, sentence by sentence, with their cues. */
import type { MailText } from "./acts.ts";
import type { ProductIndex } from "./products.ts";
import { toSentences } from "./sentences.ts";
import { withoutSmallTalk } from "./small-talk.ts";
import { type Statement, toStatement } from "./statements.ts";
import { ownText } from "./text.ts";

export interface Mail {
  /** Empty in a reply, whose subject was written for an earlier mail and says nothing of what this one asks. */
  readonly subject: ReadonlyArray<Statement>;
  /** A reply's subject, which may still say what "it" refers to. */
  readonly thread: ReadonlyArray<Statement>;
  readonly body: ReadonlyArray<Statement>;
  /** The subject, then the body. */
  readonly all: ReadonlyArray<Statement>;
}

const SUBJECT_PARAGRAPH = -1;

export function parseMail(index: ProductIndex, text: MailText): Mail {
  const [subjectLine = "", ...bodyLines] = ownText(text).split("\n");
  const heading = toSentences(index, subjectLine).map((each) =>
    toStatement({ ...each, paragraph: SUBJECT_PARAGRAPH }),
  );
  const body = withoutSmallTalk(toSentences(index, bodyLines.join("\n")).map(toStatement));
  const [subject, thread] = /^\s*(?:re|fwd?) ?:/i.test(subjectLine) ? [[], heading] : [heading, []];
  return { subject, thread, body, all: [...subject, ...body] };
}
