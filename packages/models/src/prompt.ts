import { createHash } from "node:crypto";
import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { AssistantMessage, Message, ModelRequest, Part, ToolMessage } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import type { Call, HistoryRules } from "./protocol.ts";
import { inlineText } from "./thoughts.ts";

type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];

/** Providers reject an assistant message with nothing in it. */
const SILENCE: AssistantPart = { type: "text", text: "(no reply)" };
/** Ends a tool loop, after which a provider no longer looks for reasoning in it. */
const CLOSING: Message = { role: "user", text: "Continue." };

const LONGEST_BOUND = 1000;

export interface Prompt {
  readonly prompt: LanguageModelV3Message[];
  readonly droppedReasoning: number;
}

/**
 * A history as one provider will take it. Whatever it would reject is mended here and never in the
 * journal, and in the same way each turn, so that each request extends the last.
 */
export function toPrompt(
  { briefing, messages, options, ownFrom = 0, intactFrom = 0 }: ModelRequest,
  rules: HistoryRules,
): Prompt {
  const reasonedFrom = rules.bindsPrefix ? Math.max(ownFrom, intactFrom) : ownFrom;
  const droppedReasoning = messages.slice(0, reasonedFrom).filter(hasReasoning).length;
  const thinks = droppedReasoning > 0 || (options.reasoningEffort ?? "none") !== "none";
  const closesLoop =
    (rules.checksOpenTurn || (rules.bindsPrefix && thinks)) &&
    messages[reasonedFrom - 1]?.role === "tool" &&
    messages[reasonedFrom]?.role !== "user";

  // An imported transcript may have no briefing, and Anthropic refuses an empty one.
  const prompt: LanguageModelV3Message[] =
    briefing === "" ? [] : [{ role: "system", content: briefing.toWellFormed() }];
  for (const [index, message] of messages.entries()) {
    append(prompt, toWire(message, index < ownFrom, index < reasonedFrom));
    if (closesLoop && index === reasonedFrom - 1) append(prompt, toWire(CLOSING, false, false));
  }
  return { prompt, droppedReasoning };
}

/**
 * The messages to mark for a cache that needs markers: the briefing, the end, and where the last request
 * ended, since a marker finds a cached prefix only 20 blocks back.
 */
export function cachePoints(
  prompt: ReadonlyArray<LanguageModelV3Message>,
  { rejected }: Call,
): LanguageModelV3Message[] {
  if (rejected.has("cacheMarkers")) return [];
  const lastEnd = prompt.findLastIndex(({ role }) => role === "assistant") - 1;
  return [prompt[0], prompt[lastEnd], prompt.at(-1)].filter((message) => message !== undefined);
}

/** An agent is offered the same tools on every turn. */
const offered = new WeakMap<ModelRequest["tools"], LanguageModelV3FunctionTool[]>();

export function toTools({ tools }: ModelRequest, isStrictByDefault = false): LanguageModelV3FunctionTool[] {
  const wired =
    offered.get(tools) ??
    tools.map(({ name, description, parameters }) => ({
      type: "function" as const,
      name,
      description,
      inputSchema: withoutLongBounds(parameters),
    }));
  offered.set(tools, wired);
  return isStrictByDefault ? wired.map((tool) => ({ ...tool, strict: false })) : wired;
}

/**
 * llama.cpp unrolls a length bound into its grammar, and past about 2,000 silently drops the whole
 * grammar. The tool still refuses what is too long.
 */
function withoutLongBounds(schema: object): object {
  const text = JSON.stringify(schema, (key, value: unknown) =>
    /^max(Length|Items)$/.test(key) && Predicate.isNumber(value) && value > LONGEST_BOUND ? undefined : value,
  );
  return JSON.parse(text) as object;
}

function hasReasoning(message: Message): boolean {
  return message.role === "assistant" && message.parts.some((part) => part.type === "reasoning");
}

/** Many chat templates refuse two user messages in a row, and Gemini wants a reply's results in one. */
function append(prompt: LanguageModelV3Message[], message: LanguageModelV3Message): void {
  const last = prompt.at(-1);
  if (last?.role === "user" && message.role === "user") last.content.push(...message.content);
  else if (last?.role === "tool" && message.role === "tool") last.content.push(...message.content);
  else prompt.push(message);
}

function toWire(message: Message, isForeign: boolean, isBare: boolean): LanguageModelV3Message {
  if (message.role === "user")
    return { role: "user", content: [{ type: "text", text: message.text.toWellFormed() }] };
  return message.role === "tool" ? resultToWire(message, isForeign) : replyToWire(message, isForeign, isBare);
}

function resultToWire({ callId, tool, text }: ToolMessage, isForeign: boolean): LanguageModelV3Message {
  const output = { type: "text", value: text.toWellFormed() } as const;
  return {
    role: "tool",
    content: [
      { type: "tool-result", toolCallId: wireId(callId, isForeign), toolName: wireName(tool), output },
    ],
  };
}

/** A bare reply has lost its reasoning and all that a provider attached to it. */
function replyToWire(
  { parts }: AssistantMessage,
  isForeign: boolean,
  isBare: boolean,
): LanguageModelV3Message {
  const isKept = (part: Part): boolean =>
    part.type === "text" ? part.text.trim() !== "" : part.type === "call" || !isBare;
  const content = parts.filter(isKept).map((part): AssistantPart => {
    const thought = inlineText(part);
    if (thought !== undefined) return { type: "text", text: thought.toWellFormed() };
    const providerOptions = isBare ? undefined : (part.opaque as SharedV3ProviderOptions | undefined);
    return part.type === "call"
      ? {
          type: "tool-call",
          toolCallId: wireId(part.id, isForeign),
          toolName: wireName(part.tool),
          input: inputOf(part.arguments),
          providerOptions,
        }
      : { type: part.type, text: part.text.toWellFormed(), providerOptions };
  });
  const endsInReasoning =
    (content.at(-1)?.type ?? "reasoning") === "reasoning" &&
    !content.some(({ type }) => type === "tool-call");
  return { role: "assistant", content: endsInReasoning ? [...content, SILENCE] : content };
}

/** A model's own ids go back as they came. Nine letters and digits satisfy every provider, Mistral too. */
function wireId(id: string, isForeign: boolean): string {
  if (isForeign ? /^[a-zA-Z\d]{9}$/.test(id) : id.isWellFormed()) return id;
  return BigInt(`0x${createHash("sha256").update(id).digest("hex")}`)
    .toString(36)
    .slice(-9);
}

/** A model can call a tool by a name that no provider would accept. */
function wireName(tool: string): string {
  return tool.replace(/^[^a-z_]|[^\w-]/gi, "_").slice(0, 64) || "_";
}

/** Broken arguments in a history make llama.cpp and vLLM refuse every later request. */
function inputOf(text: string): object {
  try {
    const input: unknown = JSON.parse(text.trim() || "{}");
    if (Predicate.isObject(input) && survivesJson(input)) return input;
  } catch {
    // Shown to the model as text, below.
  }
  return { invalid_arguments: text.toWellFormed() };
}

/** Written out again, it must hold no half of a surrogate pair and no number that was rounded. */
function survivesJson(value: unknown): boolean {
  if (Predicate.isString(value)) return value.isWellFormed();
  if (Predicate.isNumber(value)) return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return (
    !Predicate.isObjectKeyword(value) ||
    Object.entries(value).every(([key, inner]) => key.isWellFormed() && survivesJson(inner))
  );
}
