import * as Schema from "effect/Schema";

/** What a provider attaches to a part and wants back unchanged, such as a signature. */
const opaque = Schema.optionalKey(Schema.Record(Schema.String, Schema.JsonObject));

export const ToolCall = Schema.Struct({
  type: Schema.Literal("call"),
  id: Schema.String,
  tool: Schema.String,
  /** The arguments as the model wrote them, which may not be JSON. */
  arguments: Schema.String,
  opaque,
});
export type ToolCall = typeof ToolCall.Type;

export const Part = Schema.Union([
  Schema.Struct({ type: Schema.Literals(["text", "reasoning"]), text: Schema.String, opaque }),
  ToolCall,
]);
export type Part = typeof Part.Type;

export const UserMessage = Schema.Struct({ role: Schema.Literal("user"), text: Schema.String });
export type UserMessage = typeof UserMessage.Type;

export const AssistantMessage = Schema.Struct({
  role: Schema.Literal("assistant"),
  parts: Schema.Array(Part),
});
export type AssistantMessage = typeof AssistantMessage.Type;

export const ToolMessage = Schema.Struct({
  role: Schema.Literal("tool"),
  callId: Schema.String,
  tool: Schema.String,
  ok: Schema.Boolean,
  text: Schema.String,
});
export type ToolMessage = typeof ToolMessage.Type;

export const Message = Schema.Union([UserMessage, AssistantMessage, ToolMessage]);
export type Message = typeof Message.Type;

export function callsOf(parts: ReadonlyArray<Part>): ToolCall[] {
  return parts.filter((part) => part.type === "call");
}

export function textOf(parts: ReadonlyArray<Part>, type: "text" | "reasoning" = "text"): string {
  return parts.flatMap((part) => (part.type === type ? [part.text] : [])).join("\n");
}

/** What a message shows. Reasoning is left out, so that a window means the same for every model. */
export function visibleText(message: Message): string {
  if (message.role !== "assistant") return message.text;
  const calls = callsOf(message.parts).map((call) => `${call.tool}(${call.arguments})`);
  return [textOf(message.parts), ...calls].filter((line) => line !== "").join("\n");
}
