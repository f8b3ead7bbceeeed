import {
  type Block,
  type Conversation,
  callsIn,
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
import { type Answer, data, deltasOf, type Rendering } from "../wire.ts";

const STOPS = {
  end: "stop",
  calls: "tool_calls",
  "output-cap": "length",
  window: "length",
  refusal: "content_filter",
};

/** `withReasoning` adds to an assistant's blocks what a dialect keeps in fields of its own. */
export function readChat(
  body: Fields,
  thinking: Thinking,
  withReasoning: (blocks: Block[], message: Fields) => Block[] = (blocks) => blocks,
): Conversation {
  const entries = objects(body, "messages").map((message): Entry => {
    const role = oneOf(message, "role", ["system", "developer", "user", "assistant", "tool"]);
    const blocks = role === "tool" ? [readResult(message)] : readSaid(message);
    const marker = markerOf(message);
    const last = blocks.at(-1);
    if (marker && last) blocks[blocks.length - 1] = { ...last, marker };
    if (role === "assistant") return { role, blocks: withReasoning(blocks, message) };
    return { role: role === "developer" ? "system" : role, blocks };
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

export function chatUsage({ usage }: Answer): Fields {
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cachedTokens, cache_write_tokens: usage.cacheWriteTokens },
    completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
  };
}

/** Where services that speak Chat differ in their replies. */
export interface Dialect {
  readonly reasoningDeltas: ReadonlyArray<Fields>;
  readonly reasoning: Fields;
  readonly usage: Fields | undefined;
  readonly failure: Fields;
  readonly extras?: Fields;
}

export function renderChat(answer: Answer, dialect: Dialect): Rendering {
  const { usage, extras } = dialect;
  const head = { id: `chatcmpl-${answer.tag}`, created: 1_790_000_000, model: answer.model, ...extras };
  const chunk = (fields: Fields) => data({ ...head, object: "chat.completion.chunk", ...fields });
  const step = (delta: Fields, finish_reason: string | null = null) =>
    chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const text = answer.blocks.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  const calls = callsIn(answer.blocks).map((call) => ({
    id: call.id,
    type: "function",
    function: { name: call.tool, arguments: call.text },
  }));
  const callDeltas = calls.flatMap((call, index) => [
    { index, ...call, function: { ...call.function, arguments: "" } },
    ...deltasOf(call.function.arguments).map((delta) => ({ index, function: { arguments: delta } })),
  ]);
  const message = {
    role: "assistant",
    content: text || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    ...dialect.reasoning,
  };
  const finish_reason = STOPS[answer.stop];
  return {
    opening: step({ role: "assistant", content: "" }),
    content: [
      ...dialect.reasoningDeltas,
      ...deltasOf(text).map((content) => ({ content })),
      ...callDeltas.map((delta) => ({ tool_calls: [delta] })),
    ].map((delta) => step(delta)),
    closing: [step({}, finish_reason), ...(usage ? [chunk({ choices: [], usage })] : []), "data: [DONE]\n\n"],
    failure: data(dialect.failure),
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
  };
}
