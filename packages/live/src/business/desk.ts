/** What follows from a person's word. */
import { closeOrder, type Line, type Order } from "@longhaul/commerce/real";
import { BadInput, Refusal, type Tool } from "@longhaul/core";
import { decode } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { perform, wordsOf } from "./calls.ts";
import { correct } from "./corrections.ts";
import { counted, nameOf } from "./goods.ts";
import type { Word } from "./news.ts";
import { queueMail } from "./post.ts";
import { type Business, buying, type Context, type Errand, liveOf, type Task } from "./state.ts";
import { fileTask, taskClosed } from "./tasks.ts";

type Verdict = Pick<Word, "approved" | "note" | "changes">;

const noted = (note: string): string => (note === "" ? "" : `\nTheir note: ${note}`);

export function takeWord(business: Business, context: Context, word: Word): void {
  const task = liveOf(context).tasks.find(({ id }) => id === word.task);
  try {
    if (task) return settle(business, context, task, word);
    if (word.task !== undefined) return;
    const lines = correct(business, context, word.changes);
    const opening = lines.length > 0 ? "A person has corrected the books." : "A person has left word.";
    context.notify([opening, ...lines].join("\n") + noted(word.note));
    context.wake();
  } catch (cause) {
    if (!(cause instanceof BadInput)) throw cause;
    if (!task) return void fileTask(context, "not-entered", `A correction was not entered. ${cause.message}`);
    // It may really have happened, so it must not be lost.
    const again = `${task.id} (${JSON.stringify(task.errand)}) was not entered. ${cause.message}\nCorrect the books or the figures, and answer again.`;
    context.emit(taskClosed({ id: task.id, outcome: "failed" }));
    fileTask(context, "not-entered", again, task.errand);
  }
}

/** Throws `BadInput`, with nothing changed, if the books cannot take it. */
export function settle(business: Business, context: Context, { id, errand }: Task, verdict: Verdict): void {
  const { approved, note } = verdict;
  if (errand.type === "call" && !approved)
    context.notify(`A person has rejected task ${id} (${errand.tool}).${noted(note)}`);
  else if (errand.type === "call") finishCall(business, context, id, errand, verdict);
  else if (errand.type === "delivery") finishDelivery(business, context, errand.order, verdict);
  else if (note !== "") context.notify(`A person has left word.${noted(note)}`);
  if (errand.type === "resend" && approved) queueMail(context, errand.mail);
  context.emit(taskClosed({ id, outcome: approved ? "done" : "rejected" }));
}

function finishCall(
  business: Business,
  context: Context,
  id: string,
  { tool, args }: Extract<Errand, { type: "call" }>,
  { note, changes }: Verdict,
): void {
  const { parameters } = business.tools.get(tool) as Tool<Context>;
  const result = perform(
    business,
    context,
    tool,
    decode(parameters, { ...args, ...changes }, { noun: "argument" }) as typeof args,
  );
  if (result instanceof Refusal) throw new BadInput({ message: result.message });
  const changed = Object.keys(changes).length > 0 ? `, but with ${JSON.stringify(changes)}` : "";
  const shows = Predicate.hasProperty(result, "shows") ? result.shows : {};
  context.notify(`Task ${id} is done${changed}: ${wordsOf(result)}${noted(note)}`, shows);
}

function finishDelivery(
  business: Business,
  context: Context,
  id: string,
  { approved, note, changes }: Verdict,
): void {
  const [buyer, market] = buying(business, context) as NonNullable<ReturnType<typeof buying>>;
  const order = buyer.world.purchasing.open.find((each) => each.id === id) as Order;
  const parcel = new Map<string, Line>(order.lines.map((line) => [line.product, line]));
  for (const [name, count] of Object.entries(changes)) {
    const { product, units, cost } = counted(market, name, count);
    parcel.set(product, { product, units, unitPrice: cost ?? parcel.get(product)?.unitPrice ?? 0 });
  }
  const lines = [...parcel.values()].filter(({ units }) => units > 0);
  closeOrder(buyer, market, order, approved ? lines : null);
  announceDelivery(business, context, order, approved ? lines : null, note);
}

export function announceDelivery(
  { rules }: Business,
  context: Context,
  { id, supplier }: Pick<Order, "id" | "supplier">,
  lines: ReadonlyArray<Line> | null,
  note = "",
): void {
  const held = lines?.map(({ product, units }) => `\n${units} x ${nameOf(rules.market, product)}`).join("");
  const news = held === undefined ? "will not come." : `is in your storage. The delivery held:${held}`;
  context.notify(`Your order from ${supplier} ${news}${noted(note)}`, { [`order.${id}`]: null });
  context.wake();
}
