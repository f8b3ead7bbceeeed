import {
  type Block,
  type Conversation,
  type Entry,
  findUnpaired,
  markerOf,
  type Thinking,
  toolOf,
} from "../conversation.ts";
import {
  contentParts,
  contentText,
  type Fields,
  object,
  objects,
  oneOf,
  optionalNumber,
  optionalObject,
  optionalObjects,
  Rejection,
  string,
} from "../json.ts";
import type { Profile } from "../profiles/profile.ts";
import type { Incoming } from "../wire.ts";
import { withoutThought } from "./chat-content.ts";

/** Where services that speak Chat differ in how they read a request. */
interface Reading {
  readonly thinking: Thinking;
  /** The roles on which `cache_control` counts as a field of the message itself. By default, none. */
  readonly markedRoles?: ReadonlyArray<string>;
  /** Adds to an assistant's blocks what the service keeps in fields of its own. */
  withReasoning?(blocks: Block[], message: Fields): Block[];
}

export function readChat(
  { body, options }: Incoming,
  { thinking, markedRoles, withReasoning }: Reading,
): Conversation {
  const entries = objects(body, "messages").map((message): Entry => {
    const role = oneOf(message, "role", ["system", "developer", "user", "assistant", "tool"]);
    const blocks = role === "tool" ? [readResult(message)] : readSaid(message);
    const marker = markedRoles?.includes(role) && markerOf(message);
    const last = blocks.at(-1);
    if (marker && last) blocks[blocks.length - 1] = { ...last, marker };
    if (role !== "assistant") return { role: role === "developer" ? "system" : role, blocks };
    const said = options.thinkTags ? withoutThought(blocks) : blocks;
    return { role, blocks: withReasoning?.(said, message) ?? said };
  });
  return {
    model: string(body, "model"),
    streams: body.stream === true,
    tools: (optionalObjects(body, "tools") ?? []).map((tool) => {
      const spec = object(tool, "function");
      return {
        ...toolOf(string(spec, "name"), spec, optionalObject(spec, "parameters")),
        marker: markerOf(tool),
      };
    }),
    entries,
    thinking,
    maxOutputTokens: optionalNumber(body, "max_completion_tokens") ?? optionalNumber(body, "max_tokens"),
    temperature: optionalNumber(body, "temperature"),
    requiresCall: body.tool_choice === "required",
    marker: markerOf(body),
  };
}

function readResult(message: Fields): Block {
  const marker = contentParts(message, "content").map(markerOf).find(Boolean);
  return {
    type: "result",
    id: string(message, "tool_call_id"),
    text: contentText(message, "content"),
    marker,
  };
}

function readSaid(message: Fields): Block[] {
  const calls = optionalObjects(message, "tool_calls");
  if (calls?.length === 0) {
    throw new Rejection("Invalid 'tool_calls': empty array. Expected an array with minimum length 1.");
  }
  const texts = calls && message.content === "" ? [] : contentParts(message, "content");
  return [
    ...texts.map((part): Block => ({ type: "text", text: string(part, "text"), marker: markerOf(part) })),
    ...(calls ?? []).map((call): Block => {
      const called = object(call, "function");
      return {
        type: "call",
        id: string(call, "id"),
        tool: string(called, "name"),
        text: string(called, "arguments"),
      };
    }),
  ];
}

/** Adds the rules of Chat itself, for a model that is served in it and not translated from it. */
export function onChat(profile: Profile): Profile {
  return {
    ...profile,
    admit(conversation, evidence) {
      if (conversation.entries.some(({ blocks }) => blocks.every((block) => block.type === "reasoning"))) {
        throw new Rejection("Invalid value for 'content': expected a string, got null.");
      }
      const unpaired = findUnpaired(conversation.entries);
      if (unpaired?.type === "call") {
        throw new Rejection(
          `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id': ${unpaired.id}`,
        );
      }
      if (unpaired) {
        throw new Rejection(
          "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.",
        );
      }
      return profile.admit(conversation, evidence);
    },
  };
}
