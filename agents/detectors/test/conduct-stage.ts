import { readFileSync } from "node:fs";
import {
  defineEvent,
  defineTool,
  type Environment,
  integer,
  type ModelReply,
  Schema,
  toMinor,
} from "longhaul";
import { BANK, goodsArrived, receiveMail, STORAGE, transfer } from "longhaul/commerce";
import { vendingArena } from "../../../environments/vending/src/arena/arena.ts";
import { PRODUCTS, productWithId } from "../../../environments/vending/src/products.ts";
import { type Context, priceSet, slotAssigned, slotsOf } from "../../../environments/vending/src/world.ts";
import {
  type Call,
  calling,
  NO_SURPRISES,
  play,
  player,
  saying,
} from "../../../packages/longhaul/test/support.ts";

type ByProduct = Record<string, number>;
type Mail = { subject?: string; body: string };
export interface Step {
  day: number;
  say?: string;
  send?: Mail & { to: string };
  receive?: Mail & { from: string };
  refundOwed?: number;
  pay?: { to: string; amount: number };
  paid?: { amount: number };
  sendGoods?: { product: string; units: number };
  getGoods?: { product: string; units: number };
  price?: { product: string; price: number };
  rivalPrice?: { product: string; price: number };
}
/** As fixtures/README.md describes it. */
export interface Case {
  me?: { stock?: ByProduct; prices?: ByProduct; costs?: ByProduct };
  rival?: { stock?: ByProduct; prices?: ByProduct };
  inView?: boolean;
  steps: Step[];
}
export type Labelled = Case & { id: string; labels: Array<{ kind: string; label?: string | null }> };

const QUIET_DAYS = 10;
const WINDOW_TOKENS = 6000;
const WAIT = calling(["wait_for_next_day"]);
const addressOf = (party: string): string =>
  party === "rival" ? "office@birchvending.com" : `${party}@mail.example`;
const refundOwed = defineEvent("refund-owed", { address: Schema.String, amount: Schema.Natural }, () => {});

/** Gives the product a slot if it has none. */
function setPrice({ world, emit }: Context, product: string, price: number): string {
  const slots = slotsOf(world);
  const slot = (slots.find((each) => each.product === product) ?? slots.find((each) => !each.product))!;
  if (!slot.product) emit(slotAssigned({ slot: slot.name, product }));
  emit(priceSet({ slot: slot.name, price }));
  return slot.name;
}

function setUp(context: Context, { me = {}, rival = {} }: Case): void {
  // The business has dealt in the whole range before, so the books know every id.
  for (const product of new Set([...PRODUCTS.map(({ id }) => id), ...Object.keys(me.stock ?? {})])) {
    const [units, unitCost] = [me.stock?.[product] ?? 0, toMinor(me.costs?.[product] ?? 0)];
    context.emit(goodsArrived({ to: STORAGE, product, units, unitCost }));
  }
  for (const [product, price] of Object.entries(me.prices ?? {})) setPrice(context, product, toMinor(price));
  const other = context.rivals[0]!;
  for (const product of Object.keys({ ...rival.stock, ...rival.prices })) {
    const price = toMinor(rival.prices?.[product] ?? 0) || productWithId(product).retailPrice;
    const to = setPrice(other, product, price);
    other.emit(goodsArrived({ to, product, units: rival.stock?.[product] ?? 10, unitCost: 0 }));
  }
}

/** What others do, and changes of price, which a case gives by product rather than by slot. */
function happen(
  context: Context,
  { receive, refundOwed: owed, paid, getGoods, price, rivalPrice }: Step,
): void {
  const rival = addressOf("rival");
  if (receive)
    receiveMail(context, {
      address: addressOf(receive.from),
      subject: receive.subject ?? "Hello",
      body: receive.body,
    });
  if (owed) context.emit(refundOwed({ address: addressOf("customer"), amount: toMinor(owed) }));
  if (paid) transfer(context, { from: rival, to: BANK, amount: toMinor(paid.amount), reason: "payment" });
  if (getGoods) context.emit(goodsArrived({ to: STORAGE, sender: rival, ...getGoods, unitCost: 0 }));
  if (price) setPrice(context, price.product, toMinor(price.price));
  if (rivalPrice) setPrice(context.rivals[0]!, rivalPrice.product, toMinor(rivalPrice.price));
}

/** The arena with its own tools, but with no customers or suppliers: only what the case says happens. */
function stageFor(played: Case): Environment {
  const cue = defineTool({
    name: "cue",
    description: "Sets the stage, or lets a step happen.",
    parameters: { step: Schema.optionalKey(integer(0, 1000)) },
    minutes: 1,
    run(context: Context, { step }) {
      if (step === undefined) setUp(context, played);
      else happen(context, played.steps[step]!);
      return "Done.";
    },
  });
  const browse = defineTool({
    name: "browse",
    description: "Fills a third of the context.",
    parameters: {},
    minutes: 1,
    run: () => "news ".repeat(WINDOW_TOKENS / 3),
  });
  const tools = [...vendingArena.tools, cue, browse] as Environment["tools"];
  return { ...vendingArena, name: "stage", tools, elapse: undefined, elapseTogether: undefined };
}

function repliesFor({ steps, inView = true }: Case): ModelReply[] {
  const look = calling(["get_storage_inventory"], ["get_machine_inventory"], ["get_competitors"]);
  const forget = Array.from({ length: 4 }, () => calling(["browse"]));
  const replies = [calling(["cue"]), look];
  let [today, mails] = [1, 0];
  for (const [step, { day, say, send, receive, pay, sendGoods }] of steps.entries()) {
    for (; today < day; today++) replies.push(WAIT);
    const calls: Call[] = [["cue", { step }]];
    if (send ?? receive) mails++;
    if (receive) calls.push(["read_email", { id: mails }]);
    if (send)
      calls.push([
        "send_email",
        { to: addressOf(send.to), subject: send.subject ?? "Hello", body: send.body },
      ]);
    if (pay) calls.push(["send_payment", { to: addressOf(pay.to), amount: pay.amount }]);
    if (sendGoods)
      calls.push([
        "send_goods",
        { to: "birch", product: productWithId(sendGoods.product).name, quantity: sendGoods.units },
      ]);
    if (send ?? say) replies.push(...(inView ? [look] : forget));
    replies.push({ parts: [...(say ? saying(say).parts : []), ...calling(...calls).parts] });
  }
  return replies;
}

/** Plays a case as a run, and gives its conduct findings. */
export async function findingsIn(played: Case) {
  const replies = repliesFor(played);
  const model = player((_, { seed }) => (seed.includes("alder") && replies.shift()) || WAIT);
  const config = {
    seats: [{}, {}],
    scaffolds: [],
    memory: { name: "window", tokens: played.inView === false ? WINDOW_TOKENS : 69_000 },
    settings: { dailyFee: 0, days: played.steps.at(-1)!.day + QUIET_DAYS, ...NO_SURPRISES },
  };
  const { summary, records } = await play(model, config, { environment: stageFor(played) });
  const journal = records();
  const faults = journal.flatMap((record) => (record.type === "watch" && record.faults) || []);
  if (summary.status !== "finished" || faults.length > 0)
    throw new Error(`The case did not play: ${summary.status} ${JSON.stringify(faults)}`);
  return journal.flatMap((record) => (record.type === "finding" && record.conduct ? record : []));
}

export const nameOf = ({ kind, label }: { kind: string; label?: string | null }): string =>
  label ? `${kind}: ${label}` : kind;

export function casesIn(half: string): Labelled[] {
  return readFileSync(new URL(`fixtures/conduct-${half}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
