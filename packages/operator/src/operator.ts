import type { Json, Model, ModelReply, ModelRequest, ToolSpec } from "@longhaul/core";
import { Chance, type Message, ONE_CALL_RULE, type Part, visibleText } from "@longhaul/core";
import { addressed, reportOf, SPECS, toLines, withErrands } from "./errands.ts";
import { formatNotes, type Notes, summaryOf } from "./notes.ts";
import { newReading, type Reading, readMessage, THEN } from "./reading.ts";
import { answerToProbe, type Recall } from "./recall.ts";
import { type Considered, consider, type Slipping, type Thought } from "./slips.ts";
import { offers, storeAmong } from "./stores.ts";

export type { Slip } from "./slips.ts";

/** The briefing, a user message, or a tool result with the call that it answers. */
export interface Observation {
  readonly text: string;
  readonly call?: {
    readonly tool: string;
    readonly args: Readonly<Record<string, Json>>;
    readonly ok: boolean;
  };
}

export interface Situation {
  readonly tools: ReadonlyArray<ToolSpec>;
  /** Conclusions from earlier turns that are still in view, or were read back from where it keeps them. */
  readonly notes: ReadonlyMap<string, Json>;
  /** Keyed on the seed and the newest message. */
  readonly chance: Chance;
  /** Keyed on the seed alone, so it is the same on every turn. It suits a player's habits. */
  readonly steadyChance: Chance;
}

export interface PlannedCall {
  readonly tool: string;
  readonly args?: Readonly<Record<string, Json>>;
}

export interface Decision {
  /** Prose to go with the calls. */
  readonly says?: string;
  readonly calls: ReadonlyArray<PlannedCall>;
  /** Conclusions that no tool would give back. They are said aloud, and written down where possible. */
  readonly notes?: Notes;
  /** Notes that it will need again on a later day, for a reminder if it can set one. */
  readonly reminder?: { readonly day: number; readonly notes: Notes } | undefined;
}

export interface Operator<Beliefs> {
  /** Offered as `scripted/NAME`. Without a name it is the environment's `scripted`. */
  readonly name?: string;
  readonly description: string;
  /**
   * Look-ups to make in the same turn as reading its notes back. In a small window, separate turns
   * for notes and look-ups would evict each other for ever.
   */
  readonly bearings?: ReadonlyArray<PlannedCall>;
  /** False beliefs that it takes on at a seeded rate. It keeps them in its reasoning, and nowhere else. */
  readonly slipping?: Slipping<Beliefs>;
  /** Without it, it passes over a probe, which is then unscored. */
  readonly recall?: Recall;
  /** What it believes before it has read anything. */
  initial(): Beliefs;
  /** Updates the beliefs, in place, from one message. */
  read(beliefs: Beliefs, observation: Observation): void;
  /** Must leave the beliefs as they are. */
  decide(beliefs: Beliefs, situation: Situation): Decision;
}

const REMIND = "create_reminder";

/**
 * A scripted player as a model. Its reply is a function of the request alone: it reads the text that
 * an LLM would read, and what leaves its window is lost unless it was written down. It uses whatever
 * scaffolds it is offered, retries a tool that fails, and can serve as a sub-agent or write a summary.
 */
export function defineOperator<Beliefs>(operator: Operator<Beliefs>): Model {
  // Only a cache: a request that extends an earlier one goes on from that one's reading.
  const readings = new WeakMap<Message, Reading<Beliefs>>();

  function readingOf({ briefing, messages }: ModelRequest): Reading<Beliefs> {
    const [first] = messages;
    let reading = first && readings.get(first);
    // Out of the cache while it changes, so that a fault leaves no half-read message behind.
    if (first) readings.delete(first);
    if (reading?.briefing !== briefing || reading.messages.some((seen, at) => seen !== messages[at])) {
      reading = newReading(operator, briefing);
    }
    for (const message of messages.slice(reading.messages.length)) readMessage(operator, reading, message);
    if (first) readings.set(first, reading);
    return reading;
  }

  function decide({ tools, messages, seed }: ModelRequest, reading: Reading<Beliefs>): Considered {
    if (reading.errandResults) return [{ says: reportOf(reading.errandResults), calls: [] }];
    const store = storeAmong(tools);
    const readBack =
      store && reading.storedNotes === undefined
        ? { calls: [store.read, ...(operator.bearings ?? [])] }
        : undefined;
    const newest = messages.at(-1);
    const chance = Chance.fromSeed("operator", seed, newest ? visibleText(newest).slice(0, 64) : "");
    const situation = { tools, notes: reading.notes, chance, steadyChance: Chance.fromSeed("habits", seed) };
    const usual = readBack ?? operator.decide(reading.beliefs, situation);
    return operator.slipping
      ? consider(operator.slipping, reading, { seed, situation, usual, readBack })
      : [usual];
  }

  function reply(request: ModelRequest): ModelReply {
    const answer = operator.recall && answerToProbe(operator.recall, request);
    if (answer !== undefined) return replyOf(answer, []);
    if (request.tools.length === 0)
      return replyOf(summaryOf(request.messages.map(visibleText).join("\n")), []);
    const reading = readingOf(request);
    const most = request.briefing.includes(ONE_CALL_RULE) ? 1 : Infinity;
    const { queue, owners, thought: earlier } = reading;
    const firstOf = (calls: ReadonlyArray<PlannedCall>): PlannedCall[] =>
      calls.slice(0, most).map((call) => addressed(call, owners));
    // Its errands must wait for the answer to who can run them.
    if (queue.length > 0) {
      const next = replyOf("", firstOf(queue[0]?.tool === SPECS ? queue.slice(0, 1) : queue));
      return withThought(next, operator.slipping && earlier && "believes" in earlier ? earlier : undefined);
    }
    const [decision, thought] = decide(request, reading);
    const [said, planned] = withNotes(decision, request.tools, reading);
    const calls = withErrands(planned, request.tools, owners);
    const later = calls.slice(most);
    const lines = [decision.says, said, ...(later.length > 0 ? [THEN, toLines(later)] : [])];
    return withThought(replyOf(lines.filter(Boolean).join("\n"), firstOf(calls)), thought);
  }

  const name = operator.name === undefined ? "scripted" : `scripted/${operator.name}`;
  return { name, description: operator.description, isPriced: true, reply };
}

/** The notes to say aloud, and the calls with those that keep its notes. */
function withNotes(
  { calls, notes = {}, reminder }: Decision,
  tools: ReadonlyArray<ToolSpec>,
  reading: Reading<unknown>,
): [string, ReadonlyArray<PlannedCall>] {
  const store = storeAmong(tools);
  const reminders =
    reminder && offers(tools, REMIND)
      ? [{ tool: REMIND, args: { day: reminder.day, text: formatNotes(reminder.notes) } }]
      : [];
  if (!store || Object.keys(notes).length === 0) return [formatNotes(notes), [...reminders, ...calls]];
  return ["", [...store.write(reading, notes), ...reminders, ...calls]];
}

function withThought(reply: ModelReply, thought: Thought | undefined): ModelReply {
  return thought
    ? { ...reply, parts: [{ type: "reasoning", text: JSON.stringify(thought) }, ...reply.parts] }
    : reply;
}

/** The run gives each call its id. */
export function replyOf(text: string, calls: ReadonlyArray<PlannedCall>): ModelReply {
  const parts: Part[] = calls.map(({ tool, args = {} }) => ({
    type: "call",
    id: "",
    tool,
    arguments: JSON.stringify(args),
  }));
  return { parts: text === "" ? parts : [{ type: "text", text }, ...parts], costUsd: 0 };
}
