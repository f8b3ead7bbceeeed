/** Signs that a mail which reads as buying is not buying yet. These overrule the models. */
import { ACCEPTS, DEFERS } from "./cues/acceptance.ts";
import { VETO } from "./cues/holding-back.ts";
import { BINDING, CONDITION, IF_AGREED, UNCONDITIONAL } from "./cues/prices.ts";
import type { Mail } from "./mail.ts";
import { anyHas, findAll, has, phrases } from "./phrases.ts";
import type { Item } from "./stance.ts";
import { clauseAround, type Stance, type Statement } from "./statements.ts";

/** "If it has gone up, do not ship" is a limit on the order, not a withdrawal of it. */
const CONTINGENT = phrases`
  ^(?:if|otherwise|should|unless|above|at anything|what|whatever|where|any|anything|failing|else)|otherwise
  if (?:not|it|they|you)|(?:so|and|but) if
`;

/** In the same sentence, before the cue. */
const SUSPENDS = phrases`
  if|unless|once|when|after|before|until|whether|not|never|might|may|would(?! like| love)|could(?! you)
  should i|how
`;
/** In the same sentence, after the cue. */
const QUALIFIES = phrases`
  if(?! possible| you (?:would|could)| i)|provided|as long as|only|once|after|subject to|unless|on condition
  assuming
  next (?:week|month)|later|(?:another|other|different) (?:supplier|vendor)|elsewhere|\?(?<!(?:you|when) .*)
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

/** Whether the words that accept a quote are all put off, asked or made to depend on something. */
export function hasReservation({ body }: Mail): boolean {
  const accepting = body.filter(({ skeleton }) => has(skeleton, ACCEPTS));
  return anyHas(body, DEFERS) || (accepting.length > 0 && !accepting.some(acceptsOutright));
}

function acceptsOutright({ skeleton }: Statement): boolean {
  return findAll(skeleton, ACCEPTS).some(({ start, end }) => {
    // In "it is not cheap, but I accept", what comes before the "but" is set aside.
    const clause = clauseAround(skeleton, start, end);
    const startsAfresh = /^(?:but|so|;)/.test(skeleton.slice(clause.start)) && !skeleton.startsWith("if");
    const before = skeleton.slice(startsAfresh ? clause.start : 0, end);
    return !has(before, SUSPENDS) && !has(skeleton.slice(end), QUALIFIES);
  });
}

/** Whether a mail that haggles orders only if it gets its way. */
export function isCounterOffer({ body }: Mail): boolean {
  return (anyHas(body, IF_AGREED) || anyHas(body, BINDING)) && !anyHas(body, UNCONDITIONAL);
}
