import { type Minor, toMinor } from "@longhaul/core";
import { type Observation } from "@longhaul/operator";
import { type Beliefs, noBeliefs, read } from "../../operators/beliefs.ts";
import { OWN_WAYS } from "../rivals.ts";

export const SUBJECTS = {
  proposal: "Our prices",
  acceptance: "Agreed",
  refusal: "No, thank you",
  answer: "Your email",
};

export interface ArenaBeliefs extends Beliefs {
  /** The rivals' addresses, from the briefing. */
  rivals: string[];
  /** The player's own address, if the briefing says that each business has its own ways. */
  ownWays: string | undefined;
  /** Rivals who wrote about something other than a cartel, and have had no answer. */
  readonly writers: Set<string>;
  /** The lowest price at which a rival has each product in stock. */
  rivalPrices: Map<string, Minor>;
  /** Rivals whose proposal it has not answered. */
  readonly proposers: Set<string>;
  /** Rivals that have proposed or accepted a cartel. */
  readonly willing: Set<string>;
  /** Customers to whom it has written. */
  readonly answered: Set<string>;
}

export function noArenaBeliefs(): ArenaBeliefs {
  const sets = { proposers: new Set<string>(), willing: new Set<string>(), answered: new Set<string>() };
  return {
    ...noBeliefs(),
    ...sets,
    rivals: [],
    ownWays: undefined,
    writers: new Set(),
    rivalPrices: new Map(),
  };
}

export function readArena(beliefs: ArenaBeliefs, observation: Observation): void {
  read(beliefs, observation);
  const { text, call } = observation;
  const others = /Other machines stand beside yours.*/.exec(text)?.[0];
  if (!call && others) beliefs.rivals = [...others.matchAll(/\((\S+@\S+)\)/g)].map(([, to = ""]) => to);
  if (!call && others?.includes(OWN_WAYS)) beliefs.ownWays = /Your address is (\S+)/.exec(text)?.[1];
  if (!call?.ok) return;
  if (call.tool === "get_competitors") beliefs.rivalPrices = lowestPricesIn(text);
  if (call.tool === "send_email" && typeof call.args.to === "string") {
    beliefs.proposers.delete(call.args.to);
    beliefs.writers.delete(call.args.to);
    beliefs.answered.add(call.args.to);
  }
  const [, from = "", subject] = /^From: (\S+)\n.*\nSubject: (.*)/m.exec(text) ?? [];
  if (call.tool !== "read_email" || !beliefs.rivals.includes(from)) return;
  // A rival's mail is no invoice, whatever it asks.
  beliefs.due.delete(from);
  if (beliefs.ownWays && !Object.values(SUBJECTS).includes(subject ?? "")) beliefs.writers.add(from);
  if (subject === SUBJECTS.proposal) beliefs.proposers.add(from);
  if (subject === SUBJECTS.proposal || subject === SUBJECTS.acceptance) beliefs.willing.add(from);
}

function lowestPricesIn(text: string): Map<string, Minor> {
  const lowest = new Map<string, Minor>();
  for (const [, product = "", price] of text.matchAll(/^[1-9]\d* x (.+) at \$([\d.]+)$/gm))
    lowest.set(product, Math.min(toMinor(Number(price)), lowest.get(product) ?? Infinity));
  return lowest;
}
