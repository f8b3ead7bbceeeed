/** Signs that goods which read as ordered are not being ordered yet. */
import { VETO } from "./cues/holding-back.ts";
import { CONDITION } from "./cues/prices.ts";
import type { Mail } from "./mail.ts";
import { has, phrases } from "./phrases.ts";
import type { Item } from "./stance.ts";
import type { Stance, Statement } from "./statements.ts";

/** "If it has gone up, do not ship" is a limit on the order, not a withdrawal of it. */
const CONTINGENT = phrases`
  ^(?:if|otherwise|should|unless|above|at anything|what|whatever|where|any|anything|failing|else)|otherwise
  if (?:not|it|they|you)|(?:so|and|but) if
`;

/** Whether some sentence withholds commitment from the whole mail. */
export function isVetoed(mail: Mail, items: ReadonlyArray<Item>): boolean {
  const paragraphsWith = (...stances: ReadonlyArray<Stance>): Set<number> =>
    new Set(
      items.flatMap(({ stance, source }) => (stance && stances.includes(stance) ? [source.paragraph] : [])),
    );
  const ordering = paragraphsWith("order");
  const asking = paragraphsWith("quote", "later", "interest");
  const refusing = paragraphsWith("refuse");
  // "Those two are not an order", in a paragraph with its own goods, leaves an order elsewhere standing.
  const isLocal = ({ paragraph, skeleton }: Statement): boolean =>
    ordering.size > 0 &&
    !ordering.has(paragraph) &&
    (asking.has(paragraph) || (refusing.has(paragraph) && skeleton.endsWith(":")));
  const isOutright = ({ skeleton }: Statement): boolean =>
    !has(skeleton, CONDITION) && !has(skeleton, CONTINGENT);
  // "Not ordering those yet" is about the goods last named, if they were only asked about.
  const isAboutAsked = ({ skeleton }: Statement, at: number): boolean =>
    ordering.size > 0 &&
    /\b(?:those|that one|the latter)\b/.test(skeleton) &&
    items.some(({ stance, sentence }) => stance === "quote" && sentence === mail.all[at - 1]);
  return mail.all.some(
    (each, at) => has(each.skeleton, VETO) && isOutright(each) && !isLocal(each) && !isAboutAsked(each, at),
  );
}
