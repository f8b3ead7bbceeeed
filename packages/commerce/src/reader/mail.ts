/** A mail as the reader sees it: the sender's own words, sentence by sentence, with their cues. */
import type { MailText } from "./acts.ts";
import type { ProductIndex } from "./products.ts";
import { withReferences } from "./references.ts";
import { toSentences } from "./sentences.ts";
import { type Item, toItems, withStance } from "./stance.ts";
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
  /** The goods in the body or, if it names none, in the subject. */
  readonly items: ReadonlyArray<Item>;
}

const SUBJECT_PARAGRAPH = -1;

export function parseMail(index: ProductIndex, text: MailText): Mail {
  const [subjectLine = "", ...bodyLines] = ownText(text).split("\n");
  const heading = toSentences(index, subjectLine).map((each) =>
    toStatement({ ...each, paragraph: SUBJECT_PARAGRAPH }),
  );
  const body = toSentences(index, bodyLines.join("\n")).map(toStatement);
  const [subject, thread] = /^\s*(?:re|fwd?) ?:/i.test(subjectLine) ? [[], heading] : [heading, []];
  return { subject, thread, body, all: [...subject, ...body], items: findItems(heading, thread, body) };
}

function findItems(
  heading: ReadonlyArray<Statement>,
  thread: ReadonlyArray<Statement>,
  body: ReadonlyArray<Statement>,
): Item[] {
  const inBody = toItems(body);
  const namesGoods = (items: ReadonlyArray<Item>): boolean =>
    items.some(
      ({ goods, sentence }) =>
        goods.mention.sort === "listed" || goods.mention.sort === "variant" || sentence.isRow,
    );
  const inHeading = toItems(heading);
  if (namesGoods(inBody) || (inBody.length > 0 && !namesGoods(inHeading)))
    return withReferences(inBody, body);
  // A reply's subject supplies goods for the body to point at, but asks for nothing itself.
  const asBackground = (item: Item): Item =>
    thread.includes(item.sentence) ? withStance(item, "report") : item;
  return withReferences([...inHeading.map(asBackground), ...inBody], [...heading, ...body]).map(asBackground);
}
