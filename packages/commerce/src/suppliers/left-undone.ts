/** A supplier tells the buyer of everything in a mail that it did not act on. */
import type { Reading } from "../reader/index.ts";
import { carriedOf, carries, openOffer } from "./ordering.ts";
import type { Dealing } from "./purchasing.ts";
import { type Statement, saysAny } from "./statement.ts";

type Item = { readonly product: string | null; readonly units?: number | null };

function itemsIn({ acts }: Reading): Item[] {
  return acts.flatMap((act): ReadonlyArray<Item> => ("items" in act ? act.items : []));
}

export function namesOnlyUncarriedGoods(dealing: Dealing, reading: Reading): boolean {
  const items = itemsIn(reading);
  return items.length > 0 && !items.some(({ product }) => carries(dealing, product));
}

/** Names the goods that the supplier does not carry, and those that the reader could not identify. */
export function goodsLeftOut(dealing: Dealing, reading: Reading): Statement[] {
  // A name that fits several products is read as a question about each of them, with no quantity. The buyer
  // meant only those that are carried, so the others are not mentioned.
  const listsOnlyCounted = dealing.terms.fullReplies && !namesOnlyUncarriedGoods(dealing, reading);
  const wanted = itemsIn(reading).filter(({ units }) => !listsOnlyCounted || typeof units === "number");
  const uncarried = new Set(
    wanted.map(({ product }) => product).filter((product) => !carries(dealing, product)),
  );
  const unknown = (reading.unknownGoods ?? []).filter(
    ({ units, couldBe }) => !units || carriedOf(dealing, couldBe).length !== 1,
  );
  const said: Statement[] = [];
  if (uncarried.size > 0) said.push({ say: "not-carried", products: [...uncarried] });
  if (unknown.length > 0) said.push({ say: "unknown-goods", goods: unknown });
  return said;
}

/** Ends a reply in which `said` has been said so far, and makes sure that no reply is empty. */
export function closingRemarks(
  dealing: Dealing,
  reading: Reading,
  said: ReadonlyArray<Statement>,
): Statement[] {
  const { fullReplies } = dealing.terms;
  const remarks: Statement[] = [];
  const offer = openOffer(dealing);
  if (said.length === 0 && offer) remarks.push({ say: "not-accepted", lastDay: offer.lastDay });
  if (fullReplies) remarks.push(...answerRemainingQuestions(reading, said));
  if (said.length + remarks.length === 0) remarks.push({ say: "nothing-asked" });

  const leftSomethingUndone = saysAny(
    [...said, ...remarks],
    "passed-over",
    "nothing-asked",
    "unclear",
    "not-accepted",
  );
  if (fullReplies && leftSomethingUndone) remarks.push({ say: "what-else" });
  return remarks;
}

/** A topic needs no answer of its own in a reply that already has one of these statements. */
const ANSWERED_BY: Readonly<Record<string, ReadonlyArray<Statement["say"]>>> = {
  "lead-time": ["price-list"],
  minimum: ["price-list", "below-minimum"],
  "delivery-dates": ["answer", "day-kept", "day-too-soon"],
  cancellation: [
    "cancelled",
    "too-late-to-cancel",
    "which-order",
    "no-open-orders",
    "no-such-order",
    "offer-dropped",
  ],
  amendment: ["cancelled"],
  lateness: ["delayed"],
};

/** Answers the mail's other questions, and quotes the requests that the reader made nothing of. */
function answerRemainingQuestions(
  { topics = [], passedOver = [] }: Reading,
  said: ReadonlyArray<Statement>,
): Statement[] {
  const unanswered = topics.filter((topic) => !saysAny(said, ...(ANSWERED_BY[topic] ?? [])));
  const answers = unanswered.map((topic): Statement => ({ say: "answer", topic }));
  return passedOver.length > 0 ? [...answers, { say: "passed-over", requests: passedOver }] : answers;
}
