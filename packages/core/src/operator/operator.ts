import { Chance } from "../chance.ts";
import type { Json } from "../data.ts";
import { callsOf, type Message, type Part, textOf, visibleText } from "../message.ts";
import type { Model, ModelReply, ModelRequest, ToolSpec } from "../model.ts";
import { formatNotes, type Notes, parseNotes } from "./notes.ts";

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
  /** Conclusions from earlier turns that are still in view, or were read back from a scratchpad. */
  readonly notes: ReadonlyMap<string, Json>;
  /** Keyed on the seed and the newest message. */
  readonly chance: Chance;
}

export interface PlannedCall {
  readonly tool: string;
  readonly args?: Readonly<Record<string, Json>>;
}

export interface Decision {
  readonly calls: ReadonlyArray<PlannedCall>;
  /** Conclusions that no tool would give back. They are said aloud, and written down where possible. */
  readonly notes?: Notes;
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
  /** What it believes before it has read anything. */
  initial(): Beliefs;
  /** Updates the beliefs, in place, from one message. */
  read(beliefs: Beliefs, observation: Observation): void;
  /** Must leave the beliefs as they are. */
  decide(beliefs: Beliefs, situation: Situation): Decision;
}

/** All that follows from the messages of one request. */
interface Reading<Beliefs> {
  readonly briefing: string;
  readonly messages: Message[];
  readonly beliefs: Beliefs;
  readonly notes: Map<string, Json>;
  readonly argsByCall: Map<string, string>;
  /** How many notes the scratchpad holds, if it has been read or rewritten in view. */
  scratchpadLength?: number;
}

const READ_NOTES = "read_scratchpad";
const WRITE_NOTES = "write_scratchpad";

/**
 * A scripted player as a model. Its reply is a function of the request alone: it reads the text that
 * an LLM would read, and what leaves its window is lost unless it was written down.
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
      reading = {
        briefing,
        messages: [],
        beliefs: operator.initial(),
        notes: new Map(),
        argsByCall: new Map(),
      };
      operator.read(reading.beliefs, { text: briefing });
    }
    for (const message of messages.slice(reading.messages.length)) readMessage(operator, reading, message);
    if (first) readings.set(first, reading);
    return reading;
  }

  function reply(request: ModelRequest): ModelReply {
    const reading = readingOf(request);
    const hasScratchpad = [READ_NOTES, WRITE_NOTES].every((name) =>
      request.tools.some((t) => t.name === name),
    );
    if (hasScratchpad && reading.scratchpadLength === undefined) {
      return replyOf("", [{ tool: READ_NOTES }, ...(operator.bearings ?? [])]);
    }
    const newest = request.messages.at(-1);
    const { calls, notes = {} } = operator.decide(reading.beliefs, {
      tools: request.tools,
      notes: reading.notes,
      chance: Chance.fromSeed("operator", request.seed, newest ? visibleText(newest).slice(0, 64) : ""),
    });
    const said = formatNotes(notes);
    if (!hasScratchpad) return replyOf(said, calls);
    return said === "" ? replyOf("", calls) : replyOf("", [writeNotes(reading, notes), ...calls]);
  }

  const name = operator.name === undefined ? "scripted" : `scripted/${operator.name}`;
  return { name, description: operator.description, isPriced: true, reply };
}

function readMessage<Beliefs>(
  operator: Operator<Beliefs>,
  reading: Reading<Beliefs>,
  message: Message,
): void {
  reading.messages.push(message);
  if (message.role === "user") return operator.read(reading.beliefs, { text: message.text });
  if (message.role === "assistant") {
    for (const call of callsOf(message.parts)) reading.argsByCall.set(call.id, call.arguments);
    takeNotes(reading, textOf(message.parts));
    return;
  }
  const args = parseArgs(reading.argsByCall.get(message.callId));
  if (message.tool === READ_NOTES && message.ok) reading.scratchpadLength = takeNotes(reading, message.text);
  if (message.tool === WRITE_NOTES && typeof args.text === "string") {
    const written = takeNotes(reading, args.text);
    if (args.replace === true) reading.scratchpadLength = written;
    else if (reading.scratchpadLength !== undefined) reading.scratchpadLength += written;
  }
  operator.read(reading.beliefs, { text: message.text, call: { tool: message.tool, args, ok: message.ok } });
}

function takeNotes(reading: Reading<unknown>, text: string): number {
  const notes = parseNotes(text);
  for (const [key, value] of notes) reading.notes.set(key, value);
  return notes.length;
}

/** Appends, until a third of the scratchpad is out of date and a rewrite pays. */
function writeNotes(reading: Reading<unknown>, notes: Notes): PlannedCall {
  if ((reading.scratchpadLength ?? 0) <= 1.5 * reading.notes.size) {
    return { tool: WRITE_NOTES, args: { text: formatNotes(notes) } };
  }
  const text = formatNotes({ ...Object.fromEntries(reading.notes), ...notes });
  return { tool: WRITE_NOTES, args: { text, replace: true } };
}

/** A history may hold another model's calls, whose arguments can be anything. */
function parseArgs(text: string | undefined): Readonly<Record<string, Json>> {
  try {
    return Object(JSON.parse(text ?? "{}")) as Record<string, Json>;
  } catch {
    return {};
  }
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
