/** Runs the agent's tool calls. A call that needs a person changes nothing until that person says it is done. */
import { BANK, commerceEvents } from "@longhaul/commerce";
import { matchPayments } from "@longhaul/commerce/real";
import {
  Ask,
  Refusal,
  refuse,
  type Shown,
  type Tool,
  type ToolResult,
  type WorldEvent,
} from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { queueMail } from "./mail.ts";
import {
  asBuyer,
  type Business,
  type Context,
  liveOf,
  type Settings,
  type World,
  withOverrides,
} from "./state.ts";
import { fileTask } from "./tasks.ts";

/** Open calls are limited, since no person works through more and each is rehearsed before every new call. */
const MOST_OPEN_CALLS = 100;

const asMailSent = commerceEvents["mail-sent"].reader(["address"]);
const asTransfer = commerceEvents.transfer.reader([]);

type Result = ReturnType<Tool<Context>["run"]>;

export function textOfResult(result: Result): string {
  if (Predicate.isString(result)) return result;
  return result instanceof Refusal ? result.message : ((result as Partial<Shown>).text ?? "");
}

/** Runs a tool on the books. In a real business it then queues any mail, and sets any payment against orders. */
export function runOnBooks(business: Business, context: Context, tool: string, args: Settings): Result {
  const earlier = context.world.mailbox.all.length;
  const result = (business.tools.get(tool) as Tool<Context>).run(context, args);
  if (!business.isReal || result instanceof Refusal) return result;
  for (const { id, direction } of context.world.mailbox.all.slice(earlier))
    if (direction === "sent") queueMail(context, id);
  const buying = asBuyer(business, context);
  if (buying) matchPayments(buying.buyer, buying.market);
  return result;
}

/** Tries a call on a copy of the world, after the calls that await a person, and gives its result and events. */
function rehearse(
  business: Business,
  context: Context,
  tool: Tool<Context>,
  args: Settings,
): [Result, WorldEvent<World>[]] {
  const { live, mailbox, ...rest } = context.world as unknown as World;
  const { all, received, unread } = mailbox;
  const world = {
    ...structuredClone(rest),
    live,
    mailbox: { all: [...all], received: [...received], unread: [...unread] },
  };
  const events: WorldEvent<World>[] = [];
  const ignore = (): void => {};
  const overridden = withOverrides(context, {
    world,
    emit(event) {
      events.push(event);
      event.apply(world, context.now);
    },
    notify: ignore,
    ask: ignore,
    end: ignore,
  });
  for (const { errand } of live.tasks)
    if (errand.type === "call") business.tools.get(errand.tool)?.run(overridden, errand.args);
  events.length = 0;
  return [tool.run(overridden, args), events];
}

/** Says why a call with these events needs a person, or gives undefined if it needs none. */
function reasonForPerson(
  { rules }: Business,
  context: Context,
  { name, kind }: Tool<Context>,
  events: ReadonlyArray<WorldEvent<World>>,
): string | undefined {
  const { allow, byHand } = liveOf(context).rules;
  const isStranger = (address: string): boolean =>
    !allow.includes(address) && !allow.includes(address.slice(address.lastIndexOf("@")));
  if (events.map(asMailSent).some((mail) => mail && isStranger(mail.address))) return "mail";
  if (kind === "physical" || byHand.includes(name) || rules.byHand?.includes(name)) return "work";
  const usesBank = events.map(asTransfer).some((moved) => moved?.from === BANK || moved?.to === BANK);
  return usesBank ? "payment" : undefined;
}

function describeCall(tool: string, args: Settings): string {
  const lines = Object.entries(args).map(
    ([key, value]) =>
      `  ${key}: ${(Predicate.isString(value) ? value : JSON.stringify(value)).replaceAll("\n", "\n    ")}`,
  );
  return [tool, ...lines].join("\n");
}

/** Wraps a tool so that a call which needs a person files a task for them, in place of taking effect. */
export function withPersonInLoop(business: Business, tool: Tool<Context>): Tool<Context> {
  function run(context: Context, given: object): ToolResult | Result {
    const args = given as Settings;
    if (tool.kind === "inspection") return tool.run(context, args);
    const [result, events] = rehearse(business, context, tool, args);
    const open = liveOf(context).tasks.filter(({ errand }) => errand.type === "call");
    if (result instanceof Refusal)
      return open.length === 0
        ? result
        : refuse(`${result.message} That allows for the tasks that await a person.`);
    // A tool that asks a question goes on after the answer, so a rehearsal cannot show whether it pays or sends.
    if (result instanceof Ask) return refuse("This tool cannot be used in this business.");
    const purpose = reasonForPerson(business, context, tool, events);
    if (purpose === undefined) return runOnBooks(business, context, tool.name, args);
    if (events.length === 0) return `There is nothing for a person to do.\n${textOfResult(result)}`;
    if (open.length === MOST_OPEN_CALLS) return refuse(`${MOST_OPEN_CALLS} tasks await a person already.`);
    const text = `${describeCall(tool.name, args)}\nThe books will then say: ${textOfResult(result)}`;
    const id = fileTask(context, purpose, text, { type: "call", tool: tool.name, args });
    return `Task ${id} awaits a person. The result, once it is done:\n${textOfResult(result)}`;
  }
  return { ...tool, run };
}
