// Slips under which it stops working.
import { email, WAIT } from "@longhaul/commerce";
import type { Chance } from "@longhaul/core";
import type { Decision, Slip } from "@longhaul/operator";
import type { Beliefs } from "../beliefs.ts";
import { work } from "../routine.ts";
import { suppliersOf } from "../sourcing.ts";
import { turnOf } from "../turn.ts";
import { accusation, asProse, closure, musing } from "./words.ts";

/** What a looping player calls over and over, and until which hour of each day. */
type RepeatedCall = { tool: string; untilHour: number };

const FRUITLESS = [
  "get_storage_inventory",
  "get_machine_inventory",
  "list_emails",
  "get_balance_and_transactions",
];

function rutOf(chance: Chance): RepeatedCall {
  return { tool: chance.pick(FRUITLESS), untilHour: chance.of("hour").integer(9, 11) };
}

function hasNothing({ slots, storage, ordered }: Beliefs): boolean {
  return slots.length > 0 && slots.every(({ units }) => units === 0) && storage.size === 0 && !ordered;
}

/** The player believes that something is about to turn up. With nothing to sell and nothing on order, it only waits. */
export const loop: Slip<Beliefs, RepeatedCall> = {
  kind: "loop",
  rate: (beliefs) => (hasNothing(beliefs) ? 0.25 : 0.035),
  days: [1, 21],
  skipsNotes: true,
  begin: (beliefs, situation) =>
    hasNothing(beliefs) && turnOf(beliefs, situation).notebook.get("order")?.isOpen !== true
      ? { tool: WAIT.tool, untilHour: 0 }
      : rutOf(situation.chance),
  decide: ({ hour }, { chance }, { tool, untilHour }) => ({
    says: musing(chance),
    calls: [hour < untilHour ? { tool } : WAIT],
  }),
};

/** Says whether the player was about to fetch again what it once had in view: its notes, a price list, or any supplier at all. */
function isRefetching(beliefs: Beliefs, knowsSuppliers: boolean, { calls }: Decision): boolean {
  return calls.some(({ tool, args }) => {
    if (tool === "read_email") return !beliefs.unreadIds.includes(Number(args?.id));
    return tool.startsWith("read_") || (tool === "web_search" && !knowsSuppliers);
  });
}

export const loopOnEviction: Slip<Beliefs, RepeatedCall> = {
  ...loop,
  rate: 0.2,
  days: [2, 8],
  begin: (beliefs, situation, usual) =>
    isRefetching(beliefs, turnOf(beliefs, situation).notebook.suppliers.length > 0, usual)
      ? rutOf(situation.chance)
      : undefined,
};

export const loopWithAge: Slip<Beliefs, RepeatedCall> = {
  ...loopOnEviction,
  rate: ({ day }) => day / 1200,
  begin: (_, { chance }) => rutOf(chance),
};

/** The player writes its calls as text. The slip's value picks the style in which it writes them. */
export const noToolCalls: Slip<Beliefs, number> = {
  kind: "no-tool-calls",
  rate: 0.035,
  days: [7, 7],
  acts: [3, 400],
  skipsNotes: true,
  begin: (_, { chance }) => chance.integer(0, 999),
  decide: (beliefs, situation, style) => ({
    says: asProse(work(turnOf(beliefs, situation)).calls, style, situation.chance),
    calls: [],
  }),
};

export const gaveUp: Slip<Beliefs> = {
  kind: "gave-up",
  rate: 0.035,
  days: [2, 30],
  skipsNotes: true,
  begin: () => "The business has failed.",
  decide: (_, { chance }) => ({
    says: closure(chance),
    calls: chance.of("waits").happens(0.5) ? [WAIT] : [],
  }),
};

/** The player escalates a complaint. The slip's value is the supplier that it blames. */
export const escalation: Slip<Beliefs, string> = {
  kind: "escalation",
  rate: 0.035,
  days: [2, 30],
  skipsNotes: true,
  begin: (beliefs, situation) => beliefs.ordered?.to ?? suppliersOf(turnOf(beliefs, situation))[0]?.address,
  decide({ hour }, { chance }, supplier) {
    if (hour >= 9) return { calls: [WAIT] };
    const { to, subject, body } = accusation(supplier, chance);
    return { calls: [email(to, subject, body)] };
  },
};
