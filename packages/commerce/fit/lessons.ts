/** Derives, from the acts that a mail is labelled with, the right answer to each question asked of it. */
import type { Act } from "../src/reader/acts.ts";
import type { Question } from "../src/reader/model.ts";
import { unitsFor } from "../src/reader/quantities.ts";
import { askBid, askCap } from "../src/reader/questions/figures.ts";
import { askPurpose, type Purpose } from "../src/reader/questions/purpose.ts";
import { askIfOrdered, askRole, type Described, type Role } from "../src/reader/questions/roles.ts";
import { type Item, overlaps } from "../src/reader/stance.ts";
import { distinct, productsOf } from "../src/reader/topics.ts";

/** A question whose options are marked right or wrong. */
export type Lesson = Question<boolean>;

type Lines<Type> = Extract<Act, { type: Type; items: unknown }>["items"];

interface Labelled {
  readonly mail: Described;
  readonly purpose: Purpose;
  readonly ordered: Lines<"order">;
  readonly quoted: Lines<"quote">;
  readonly bids: Lines<"haggle">;
}

export function toLessons(mail: Described, acts: ReadonlyArray<Act>): Lesson[] {
  const question = askPurpose(mail);
  const types = acts.map(({ type }) => type).sort();
  const purpose = question.find(({ answer }) => answer.toSorted().join() === types.join())?.answer ?? types;
  const labelled = {
    mail,
    purpose,
    ordered: acts.flatMap((act) => (act.type === "order" ? act.items : [])),
    quoted: acts.flatMap((act) => (act.type === "quote" ? act.items : [])),
    bids: acts.flatMap((act) => (act.type === "haggle" ? act.items : [])),
  };
  const lessons = [
    mark(question, purpose),
    ...onOrder(labelled),
    ...onQuote(labelled),
    ...onHaggle(labelled),
  ];
  // Where extraction missed the right answer, there is nothing to learn.
  return lessons.filter((lesson) => lesson.length > 1 && lesson.some(({ answer }) => answer));
}

function onOrder(labelled: Labelled): Lesson[] {
  const { mail, purpose, ordered, bids } = labelled;
  // This label does not say which goods were wanted, but those that read as ordered will have been.
  if (purpose.includes("unclear"))
    return onRole("order", labelled, ({ stance }) => stance === "order" || undefined);

  const lineOf = (item: Item) => linesFor(item, ordered).find(({ units }) => units === unitsFor(item));
  const isOrdered = (item: Item): boolean | undefined =>
    lineOf(item) ? true : ordered.length > 0 && wasOrdered(item, mail);
  const wanted = distinct(mail.items.filter(lineOf));
  return [
    ...mail.items.flatMap((item) =>
      isOrdered(item) === undefined ? [] : [mark(askIfOrdered(item, mail), isOrdered(item))],
    ),
    ...(purpose.includes("order") ? onRole("order", labelled, isOrdered) : []),
    ...wanted.map((item) =>
      mark(
        askCap(item, wanted, mail, linesFor(item, bids)[0]?.unitPriceCents),
        lineOf(item)?.maxUnitPriceCents ?? null,
      ),
    ),
  ];
}

function onQuote(labelled: Labelled): Lesson[] {
  if (!labelled.purpose.includes("quote")) return [];
  // Unknown goods can be told apart only by their counts.
  const lineOf = (item: Item) =>
    linesFor(item, labelled.quoted).find(
      ({ product, units }) => product !== null || units === (unitsFor(item) ?? null),
    );
  return [
    ...onRole("quote", labelled, (item) => lineOf(item) !== undefined),
    ...onRole("count", labelled, (item) =>
      lineOf(item) && unitsFor(item) ? lineOf(item)?.units === unitsFor(item) : undefined,
    ),
  ];
}

function onHaggle(labelled: Labelled): Lesson[] {
  const { mail, purpose, bids } = labelled;
  if (!purpose.includes("haggle")) return [];
  const lineOf = (item: Item) => linesFor(item, bids)[0];
  const topics = distinct(mail.items.filter(lineOf));
  return [
    ...onRole("haggle", labelled, (item) => lineOf(item) !== undefined),
    ...topics.map((item) => mark(askBid(item, topics, mail), lineOf(item)?.unitPriceCents ?? null)),
  ];
}

/** `hasRole` gives undefined where the labels do not tell. */
function onRole(
  role: Role,
  { mail, purpose }: Labelled,
  hasRole: (item: Item) => boolean | undefined,
): Lesson[] {
  return mail.items.flatMap((item) =>
    hasRole(item) === undefined ? [] : [mark(askRole(role, item, mail, purpose), hasRole(item))],
  );
}

function mark<Answer>(question: Question<Answer>, right: Answer): Lesson {
  return question.map(({ answer, terms }) => ({ answer: answer === right, terms }));
}

function linesFor<Line extends { readonly product: string | null }>(
  item: Item,
  lines: ReadonlyArray<Line>,
): Line[] {
  return item.goods.mention.sort === "category"
    ? []
    : lines.filter(({ product }) => productsOf(item).includes(product));
}

/** Goods that were ordered and then corrected count as ordered, since revisions.ts follows the correction. */
function wasOrdered(item: Item, { items }: Described): boolean | undefined {
  if (item.stance !== "order" || item.goods.counts.length === 0) return false;
  const later = items.slice(items.indexOf(item) + 1).filter(({ goods }) => overlaps(goods, item.goods));
  if (later.some(({ stance }) => stance === "revise" || stance === "refuse")) return true;
  return later.some(({ goods }) => goods.counts.length > 0) ? undefined : false;
}
