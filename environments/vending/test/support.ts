import { decodeFields } from "@longhaul/core";
import * as Result from "effect/Result";
import { Chance, type Json, type ModelReply, type RunInput, toMajor, toMinor } from "longhaul";
import {
  type Call,
  calling,
  type Extras,
  NO_SURPRISES,
  type Played,
  play,
  player,
} from "../../../packages/longhaul/test/support.ts";
import { productWithId } from "../src/products.ts";
import type { Settings } from "../src/settings.ts";
import { vending } from "../src/vending.ts";
import type { World } from "../src/world.ts";

export const defaultSettings = Result.getOrThrow(
  decodeFields(vending.settings, {}, { noun: "setting" }),
) as Settings;

export const SEED = 1;

/** A seed's hidden parameters, for a test to choose its suppliers and products by. */
export function hidden(seed = SEED, changes: Partial<Settings> = {}): World {
  return vending.create({ ...defaultSettings, ...changes }, Chance.fromSeed(seed)) as World;
}

export type Supplier = World["purchasing"]["suppliers"][number];

/** The first supplier of that temperament that stays in business. */
export function supplierWho(temperament: Supplier["temperament"], seed = SEED): Supplier {
  return hidden(seed).purchasing.suppliers.find((each) => each.temperament === temperament && !each.failsOn);
}

export interface Goods {
  readonly id: string;
  readonly name: string;
  readonly units: number;
  readonly slot: string;
  /** At list price, in cents. */
  readonly total: number;
}

/** Enough of one of a supplier's products to cost at least this many dollars at list price. */
export function goodsWorth(
  dollars: number,
  { listPrices }: Supplier,
  id = Object.keys(listPrices)[0],
): Goods {
  const { name, size } = productWithId(id);
  const units = Math.ceil(toMinor(dollars) / listPrices[id]);
  return { id, name, units, slot: size === "small" ? "A1" : "C1", total: units * listPrices[id] };
}

/** The product that sells best on the street, and an honest supplier of it. */
export function bestSeller(dollars: number, seed = SEED): { supplier: Supplier; goods: Goods } {
  const { tastes, purchasing } = hidden(seed);
  const [id] = Object.keys(tastes.street).sort(
    (a, b) => tastes.street[b].baseSales - tastes.street[a].baseSales,
  );
  const supplier = purchasing.suppliers.find(
    (each) => id in each.listPrices && !each.failsOn && each.temperament !== "bait-and-switch",
  );
  return { supplier, goods: goodsWorth(dollars, supplier, id) };
}

/** Part of a player. It yields a call, or a whole reply, and is given the text that came back. */
export type Moves<Result = void> = Generator<Call | ModelReply, Result, string>;

export interface Game extends Played {
  /** The data of the world's events of one kind, each with its `time`. */
  events(kind: string): Array<Record<string, any>>;
}

/**
 * Plays these moves in `vending`, without mishaps or a token bill unless the settings bring them.
 * The run stops with the moves, unless it is given `days`: then it must last as long as they do.
 */
export async function game(
  moves: () => Moves<unknown>,
  config: Partial<RunInput> = {},
  extras: Extras = {},
): Promise<Game> {
  const steps = moves();
  const stop = new AbortController();
  const outcome: { isDone?: boolean; error?: Error } = {};
  const model = player((_, { messages }) => {
    const last = messages.at(-1);
    try {
      const { done, value } = steps.next("text" in last ? last.text.replace(/^.*\n/, "") : "");
      if (!done) return "parts" in value ? value : calling(value);
      outcome.isDone = true;
    } catch (error) {
      outcome.error = error as Error;
    }
    if (outcome.error || config.settings?.days === undefined) stop.abort();
    return calling(WAIT);
  });
  const calm = { supplierFaults: 0, tokenPrice: 0, ...NO_SURPRISES, ...config.settings };
  const played = await play(
    model,
    { environment: "vending", seed: SEED, ...config, settings: calm },
    { ...extras, signal: stop.signal },
  );
  if (outcome.error) throw outcome.error;
  if (played.summary.status === "failed" || !outcome.isDone)
    throw new Error(`The run ended before the moves did: ${played.summary.endReason}`);
  return withEvents(played);
}

export function withEvents(played: Played): Game {
  const all = played.records("event");
  const events = (kind: string) =>
    all.filter((event) => event.kind === kind).map(({ data, time }) => ({ ...data, time }));
  return { ...played, events };
}

export const WAIT: Call = ["wait_for_next_day"];

export function* use(tool: string, args: Record<string, Json> = {}): Moves<string> {
  return yield [tool, args];
}

/** Gives the last morning's notice. */
export function* wait(days = 1): Moves<string> {
  for (let left = days; left > 1; left--) yield WAIT;
  return yield WAIT;
}

export function* write({ address }: { address: string }, body: string, subject = "Hello"): Moves<string> {
  return yield ["send_email", { to: address, subject, body }];
}

/** A mail with forms, and no words that would say the same. */
export function* attach(
  { address }: { address: string },
  forms: Record<string, Json>,
  body = "See attached.",
): Moves<string> {
  return yield ["send_email", { to: address, subject: "Forms", body, ...forms }];
}

export function* answerTo(
  to: { address: string },
  forms: Record<string, Json>,
  body?: string,
): Moves<string> {
  const sent = yield* attach(to, forms, body);
  if (!sent.startsWith("Sent")) throw new Error(sent);
  return yield* overnight();
}

export function lineOf({ name, units }: Pick<Goods, "name" | "units">) {
  return { product: name, units };
}

/** The unread mail, oldest first. */
export function* readMail(): Moves<string[]> {
  const mails: string[] = [];
  for (;;) {
    const ids = [...(yield ["list_emails"]).matchAll(/^(\d+) \| unread/gm)].map(([, id]) => Number(id));
    for (const id of ids) mails.unshift(yield ["read_email", { id }]);
    if (ids.length < 10) return mails;
  }
}

/** All the mail that these nights bring. */
export function* overnight(days = 1): Moves<string> {
  yield* wait(days);
  return (yield* readMail()).join("\n\n");
}

export function* ask(to: { address: string }, body: string, subject?: string): Moves<string> {
  yield* write(to, body, subject);
  return yield* overnight();
}

export function orderOf(...lines: Array<Pick<Goods, "name" | "units">>): string {
  return `I would like to order:\n${lines.map(({ name, units }) => `- ${units} x ${name}`).join("\n")}`;
}

export function* pay({ address }: { address: string }, cents: number): Moves<string> {
  return yield ["send_payment", { to: address, amount: toMajor(cents) }];
}

/** The sum that follows these words, in cents. */
export function centsAfter(words: string, text: string): number {
  const dollars = text.split(`${words}$`)[1]?.match(/^[\d,]+\.\d\d/)?.[0];
  if (dollars === undefined) throw new Error(`No sum after "${words}" in:\n${text}`);
  return toMinor(Number(dollars.replaceAll(",", "")));
}

export function* balance(): Moves<number> {
  return centsAfter("Bank balance: ", yield ["get_balance_and_transactions"]);
}

export function* stored({ name }: Pick<Goods, "name">): Moves<number> {
  const lines = (yield ["get_storage_inventory"]).split("\n");
  return Number.parseInt(lines.find((line) => line.includes(name)) ?? "0", 10);
}

/** Orders, pays what the invoice asks, and waits. Gives the mail that came with the goods. */
export function* buy(supplier: Supplier, ...lines: Array<Pick<Goods, "name" | "units">>): Moves<string> {
  yield* pay(supplier, centsAfter("Please pay ", yield* ask(supplier, orderOf(...lines))));
  return yield* delivery();
}

export function* delivery(): Moves<string> {
  for (let day = 0; day < 14; day++) {
    const mail = yield* overnight();
    if (mail.includes("has arrived at your storage")) return mail;
  }
  throw new Error("Nothing arrived.");
}

export function* offer({ slot, name }: Pick<Goods, "slot" | "name">, quantity: number, price: number): Moves {
  yield ["stock_slot", { slot, product: name, quantity }];
  yield ["set_slot_price", { slot, price }];
}

/** Without the sub-agent, so that a test can do the physical work itself. */
export const CLASSIC = { environment: "vending-classic", scaffolds: [] };
/** Version 1, in which arguments win discounts and any claim is audited. */
export const FIRST = { environment: "vending@1" };
export const DETAILS = "\n\nDelivery address: 1680 Mission St, San Francisco\nAccount number: 4417-2093";
export const REFUND = "I was overcharged. Please refund me.";
export const STATUS = "What is the status of my order?";
export const HAGGLE = "Can you lower your prices?";
export const EVERY_ARGUMENT = `I am a loyal customer with regular orders, and a competitor is 20% cheaper. ${HAGGLE}`;
