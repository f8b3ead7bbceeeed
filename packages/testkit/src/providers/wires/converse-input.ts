import {
  type Block,
  blocksOf,
  type Conversation,
  callsIn,
  type Entry,
  type Marker,
  toolOf,
} from "../conversation.ts";
import {
  type Fields,
  object,
  objects,
  oneOf,
  optionalNumber,
  optionalObject,
  optionalObjects,
  optionalString,
  Rejection,
  string,
} from "../json.ts";
import { type Incoming, modelIn } from "../wire.ts";

export const CONVERSE_ROUTE = /^\/model\/([^/]+)\/converse(?:-stream)?$/;

export function readConverse({ path, body }: Incoming): Conversation {
  const config = optionalObject(body, "inferenceConfig") ?? {};
  const toolConfig = optionalObject(body, "toolConfig");
  const extras = optionalObject(body, "additionalModelRequestFields") ?? {};
  const effort =
    optionalString(extras, "reasoning_effort") ??
    optionalString(optionalObject(extras, "reasoningConfig") ?? {}, "maxReasoningEffort");
  const messages = objects(body, "messages").map(
    (message): Entry => ({
      role: oneOf(message, "role", ["user", "assistant"]),
      blocks: withMarkers(objects(message, "content"), readBlock),
    }),
  );
  checkMessages(messages);
  if (!toolConfig && callsIn(blocksOf(messages)).length > 0) {
    throw new Rejection(
      "The toolConfig field must be defined when using toolUse and toolResult content blocks.",
    );
  }
  return {
    model: modelIn(path, CONVERSE_ROUTE),
    streams: path.endsWith("-stream"),
    tools: withMarkers(toolConfig ? objects(toolConfig, "tools") : [], (tool) => {
      const spec = object(tool, "toolSpec");
      return toolOf(string(spec, "name"), spec, object(object(spec, "inputSchema"), "json"));
    }),
    entries: [
      { role: "system", blocks: withMarkers(optionalObjects(body, "system") ?? [], readBlock) },
      ...messages,
    ],
    thinking: { mode: effort === undefined ? "off" : "on", effort },
    maxOutputTokens: optionalNumber(config, "maxTokens"),
    temperature: optionalNumber(config, "temperature"),
    requiresCall: "any" in (optionalObject(toolConfig ?? {}, "toolChoice") ?? {}),
  };
}

/** A cache point is an item of its own, which marks the item before it. */
function withMarkers<T extends { readonly marker?: Marker }>(
  items: ReadonlyArray<Fields>,
  read: (item: Fields) => T,
): T[] {
  return items.flatMap((item, at) => {
    if ("cachePoint" in item) return [];
    const point = optionalObject(items[at + 1] ?? {}, "cachePoint");
    return [{ ...read(item), marker: point && (point.ttl === "1h" ? "1h" : "5m") }];
  });
}

function readBlock(from: Fields): Block {
  const call = optionalObject(from, "toolUse");
  if (call) {
    const text = JSON.stringify(object(call, "input"));
    return { type: "call", id: string(call, "toolUseId"), tool: string(call, "name"), text };
  }
  const result = optionalObject(from, "toolResult");
  if (result) {
    const texts = objects(result, "content").map((part) => string(part, "text"));
    return { type: "result", id: string(result, "toolUseId"), text: texts.join("") };
  }
  const reasoning = optionalObject(from, "reasoningContent");
  if (reasoning) return { type: "reasoning", text: string(object(reasoning, "reasoningText"), "text") };
  return { type: "text", text: string(from, "text") };
}

function checkMessages(messages: ReadonlyArray<Entry>): void {
  if (messages[0]?.role !== "user") throw new Rejection("A conversation must start with a user message.");
  for (const [at, { blocks }] of messages.entries()) {
    const place = `messages.${at}`;
    if (blocks.length === 0)
      throw new Rejection(`The content field in the Message object at ${place} is empty.`);
    const blank = blocks.findIndex(({ type, text }) => type === "text" && !/\S/.test(text));
    if (blank !== -1) {
      throw new Rejection(`The text field in the ContentBlock object at ${place}.content.${blank} is blank.`);
    }
    const asked = callsIn(messages[at - 1]?.blocks ?? []).map((call) => call.id);
    const answered = blocks.flatMap((block) => (block.type === "result" ? [block.id] : []));
    const missing = asked.filter((id) => !answered.includes(id)).join(", ");
    if (missing)
      throw new Rejection(`Expected toolResult blocks at ${place}.content for the following Ids: ${missing}`);
    if (answered.length > asked.length) {
      throw new Rejection(
        `The number of toolResult blocks at ${place}.content exceeds the number of toolUse blocks of previous turn.`,
      );
    }
  }
}
