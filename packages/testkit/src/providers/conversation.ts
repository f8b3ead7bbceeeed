import type { ToolSpec } from "@longhaul/core";
import { type Fields, optionalObject } from "./json.ts";

/** A `cache_control` breakpoint, by the lifetime that it asks for. */
export type Marker = "5m" | "1h";

export interface TextBlock {
  readonly type: "text";
  readonly text: string;
  /** Gemini signs the first part of a step, whatever its type. */
  readonly signature?: string;
  readonly marker?: Marker;
}

export interface ReasoningBlock {
  readonly type: "reasoning";
  readonly text: string;
  readonly signature?: string;
  readonly id?: string;
  readonly marker?: Marker;
}

export interface CallBlock {
  readonly type: "call";
  readonly id: string;
  readonly tool: string;
  /** The arguments. */
  readonly text: string;
  readonly signature?: string;
  readonly marker?: Marker;
}

export interface ResultBlock {
  readonly type: "result";
  /** Of the call that it answers. */
  readonly id: string;
  readonly text: string;
  readonly marker?: Marker;
}

export type Block = TextBlock | ReasoningBlock | CallBlock | ResultBlock;

/** One message on the wire. */
export interface Entry {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly blocks: ReadonlyArray<Block>;
}

export interface Tool extends ToolSpec {
  readonly strict?: boolean;
  /** Whether the service makes the model write every argument, also the optional ones. */
  readonly requiresAll?: boolean;
  readonly marker?: Marker;
}

export interface Thinking {
  /** `default` leaves it to the model, and `on` leaves the style to the service. */
  readonly mode: "default" | "off" | "on" | "adaptive" | "budget";
  readonly budgetTokens?: number;
  readonly effort?: string;
  /** Whether the request asks to read the reasoning. */
  readonly shown?: boolean;
  /** Whether reasoning that is bound to another prefix is dropped rather than refused. */
  readonly dropsMismatched?: boolean;
}

/** A request in terms common to all protocols, so that a vendor's rules hold on any wire. */
export interface Conversation {
  readonly model: string;
  readonly streams: boolean;
  readonly tools: ReadonlyArray<Tool>;
  readonly entries: ReadonlyArray<Entry>;
  readonly thinking: Thinking;
  readonly maxOutputTokens?: number;
  readonly temperature?: number;
  readonly requiresCall: boolean;
  /** A marker on the whole request, which stands for one on its last block. */
  readonly marker?: Marker;
}

export function markerOf(from: Fields): Marker | undefined {
  const control = optionalObject(from, "cache_control");
  return control && (control.ttl === "1h" ? "1h" : "5m");
}

export function toolOf(name: string, from: Fields, parameters: Fields | undefined): Tool {
  return {
    name,
    description: typeof from.description === "string" ? from.description : "",
    parameters: (parameters ?? { type: "object", properties: {} }) as Tool["parameters"],
    strict: from.strict === true,
    marker: markerOf(from),
  };
}

export function blocksOf(entries: ReadonlyArray<Entry>): Block[] {
  const blocks: Block[] = [];
  for (const entry of entries) for (const block of entry.blocks) blocks.push(block);
  return blocks;
}

export function callsIn(blocks: ReadonlyArray<Block>): CallBlock[] {
  return blocks.filter((block) => block.type === "call");
}

/** Joins neighbours that have the same role, for the given roles. */
export function merged(entries: ReadonlyArray<Entry>, roles: ReadonlyArray<Entry["role"]>): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (last?.role !== entry.role || !roles.includes(entry.role)) joined.push(entry);
    else joined[joined.length - 1] = { role: entry.role, blocks: [...last.blocks, ...entry.blocks] };
  }
  return joined;
}

/** The assistant's steps since the user last said something other than a tool result. */
export function openLoop(entries: ReadonlyArray<Entry>): Entry[] {
  const start = entries.findLastIndex(
    ({ role, blocks }) => role === "user" && blocks.some((block) => block.type === "text"),
  );
  return entries.slice(start + 1).filter(({ role }) => role === "assistant");
}

/** The first result that answers no call just before it, or call that is not answered at once. */
export function findUnpaired(entries: ReadonlyArray<Entry>): Block | undefined {
  const waiting = new Map<string, Block>();
  const unanswered = () => waiting.values().next().value;
  for (const { role, blocks } of entries) {
    if (role === "assistant" && waiting.size > 0) return unanswered();
    for (const block of blocks) {
      if (block.type === "call") waiting.set(block.id, block);
      else if (block.type === "result") {
        if (!waiting.delete(block.id)) return block;
      } else if (role !== "assistant" && waiting.size > 0) return unanswered();
    }
  }
  return unanswered();
}
