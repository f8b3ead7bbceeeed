import { inventedSuppliersLeft } from "@longhaul/commerce/real";
import {
  BadInput,
  dateOf,
  decimal,
  formatDate,
  formatMoney,
  Refusal,
  setting,
  text,
  toMinor,
  unknownName,
  type ValuesOf,
} from "@longhaul/core";
import { decode } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { correctBooks } from "./corrections.ts";
import { Count } from "./goods.ts";
import { asBuyer, type Business, type Context } from "./state.ts";

const TimeZone = Schema.String.check(
  Schema.makeFilter((timeZone: string) => {
    try {
      return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
    } catch {
      return "Expected a time zone such as America/New_York";
    }
  }),
);

/** The parts of the owner's file that a run starts from, and keeps. */
export const openingFields = {
  about: text(20_000).check(Schema.isMinLength(1)),
  stock: setting(Schema.Record(Schema.String, Count), {}, "What is in storage, by product."),
  setUp: setting(
    Schema.Array(Schema.Record(Schema.String, Schema.JsonObject)),
    [],
    "Calls that have been made already.",
  ),
  timeZone: Schema.optionalKey(TimeZone),
  rehearsal: Schema.optionalKey(Schema.Struct({ speed: decimal(1, 1e6) })),
};
export type Opening = ValuesOf<typeof openingFields>;

/** Enters the opening stock and makes the calls under `setUp`. It throws `BadInput` if one of them is bad. */
export function openBusiness(business: Business, context: Context, { stock, setUp }: Opening): void {
  asBuyer(business, context)?.buyer.emit(inventedSuppliersLeft({}));
  correctBooks(
    business,
    context,
    Object.fromEntries(Object.entries(stock).map(([name, count]) => [`stock.storage.${name}`, count])),
  );
  for (const [name, args] of setUp.flatMap((call) => Object.entries(call))) {
    const tool = business.tools.get(name);
    if (!tool) throw new BadInput({ message: unknownName("tool in setUp", name, business.tools.keys()) });
    const result = tool.run(context, decode(tool.parameters, args, { noun: `argument of ${name}` }));
    if (result instanceof Refusal)
      throw new BadInput({ message: `In "setUp", ${name} is refused. ${result.message}` });
  }
}

/** The briefing must not depend on anything that a fork changes, or the agent could tell that it is in a fork. */
export function briefingOf({ rules }: Business, context: Context, { about }: Opening): string {
  const { startDate, startingCash } = context.settings as { startDate: string; startingCash: number };
  return [
    about.trim(),
    "",
    `- Day 1 is ${formatDate(dateOf(startDate, 1))}. The business then has ${formatMoney(toMinor(startingCash), context.world.books.currency)} in the bank. Work through your tools.`,
    rules.briefing(context),
    "- A person carries out physical work and payments, and may have to approve an email. Such a call gives you a task number, and you hear when it is done. That can take hours, so do not ask twice.",
    "- Find contacts with web_search. Sales reach your books when they are reported.",
    "- Each tool call takes time. A wait ends early when an email comes during your working hours.",
    "- Your context is limited, so older messages will drop out of it.",
  ].join("\n");
}
