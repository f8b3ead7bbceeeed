import {
  type Block,
  blocksOf,
  type Conversation,
  callsIn,
  type Entry,
  findUnpaired,
  merged,
  openLoop,
  type Tool,
} from "../conversation.ts";
import { Rejection } from "../json.ts";
import { fingerprint } from "../signer.ts";
import { type Evidence, type Profile, versionOf } from "./profile.ts";
import { findKeyword, hasOpenObject, isRecursive } from "./schemas.ts";

const MARKERS_MAX = 4;
const BUDGET_TOKENS_MIN = 1024;
const BOUNDS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
];

export function claude(model: string): Profile {
  const version = versionOf(model);
  const bindsPrefix = version >= (model.includes("fable") ? 5.1 : 5.5);
  return {
    cache: { needsMarkers: true, tokensMin: cacheTokensMin(model, version), billsWrites: true },
    signsText: true,
    callId: (hash) => `toolu_${hash}`,
    reasoning({ thinking: { mode, shown } }) {
      if (mode === "off" || (mode === "default" && version < 5)) return false;
      return (shown ?? version < 4.7) ? "shown" : "hidden";
    },
    admit(conversation, evidence) {
      const messages = messagesOf(conversation);
      checkEncoding(evidence.text);
      checkOptions(conversation, version);
      conversation.tools.forEach(checkTool);
      checkBlocks(conversation);
      checkOrder(messages, version);
      const { mode } = conversation.thinking;
      if (evidence.signs && (mode === "budget" || (mode === "on" && version < 4.6))) checkLoop(messages);
      return withReadableThinking(conversation, evidence, bindsPrefix);
    },
  };
}

function cacheTokensMin(model: string, version: number): number {
  if (version >= 5) return 512;
  return version >= 4.5 && !model.includes("sonnet") ? 4096 : 1024;
}

/** As the Messages API sees them: results are the user's, and neighbours of one role are one message. */
function messagesOf({ entries }: Conversation): Entry[] {
  const messages = entries
    .filter(({ role }) => role !== "system")
    .map((entry): Entry => (entry.role === "tool" ? { ...entry, role: "user" } : entry));
  return merged(messages, ["user", "assistant"]);
}

function checkEncoding(body: string): void {
  // A lone surrogate can only arrive escaped, and most bodies hold no such escape.
  if (!/\\ud[89a-f]/i.test(body)) return;
  JSON.parse(body, (_key, value: unknown) => {
    if (typeof value !== "string" || value.isWellFormed()) return value;
    throw new Rejection("The request body is not valid JSON: no low surrogate in string");
  });
}

function checkOptions({ temperature = 1, thinking, maxOutputTokens }: Conversation, version: number): void {
  if (version > 4.6 && temperature !== 1) throw new Rejection("`temperature` is deprecated for this model.");
  if (thinking.mode === "adaptive" && version < 4.6) {
    throw new Rejection("adaptive thinking is not supported on this model");
  }
  if (thinking.mode !== "budget") return;
  if (version >= 4.7) {
    throw new Rejection(
      '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".',
    );
  }
  const { budgetTokens = 0 } = thinking;
  if (budgetTokens < BUDGET_TOKENS_MIN) {
    throw new Rejection(`thinking.enabled.budget_tokens: Input should be at least ${BUDGET_TOKENS_MIN}`);
  }
  if (budgetTokens >= (maxOutputTokens ?? Infinity)) {
    throw new Rejection("`max_tokens` must be greater than `thinking.budget_tokens`.");
  }
}

function checkTool({ name, parameters, strict }: Tool, at: number): void {
  const refuse = (why: string) => new Rejection(`tools.${at}.custom.${why}`);
  if (!/^[\w-]{1,64}$/.test(name)) throw refuse("name: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'");
  if (["oneOf", "allOf", "anyOf"].some((keyword) => keyword in parameters)) {
    throw refuse("input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level");
  }
  if (!strict) return;
  if (hasOpenObject(parameters)) throw refuse("input_schema: 'additionalProperties' must be set to false");
  if (isRecursive(parameters)) throw refuse("input_schema: recursive schemas are not supported");
  const bound = findKeyword(parameters, BOUNDS);
  if (bound) throw refuse(`input_schema: property '${bound}' is not supported`);
}

function checkBlocks({ tools, entries, marker }: Conversation): void {
  if (entries.some(({ blocks }) => blocks.length === 0)) {
    throw new Rejection("messages: all messages must have non-empty content");
  }
  const blocks = blocksOf(entries);
  if (blocks.some(({ type, text }) => type === "text" && !/\S/.test(text))) {
    throw new Rejection("messages: text content blocks must contain non-whitespace text");
  }
  const ids = callsIn(blocks).map((call) => call.id);
  if (!ids.every((id) => /^[\w-]+$/.test(id))) {
    throw new Rejection("messages: tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
  }
  if (new Set(ids).size < ids.length) throw new Rejection("messages: `tool_use` ids must be unique");
  const markers = [{ marker }, ...tools, ...blocks].filter((each) => each.marker).length;
  if (markers > MARKERS_MAX) {
    throw new Rejection(
      `A maximum of ${MARKERS_MAX} blocks with cache_control may be provided. Found ${markers}.`,
    );
  }
}

function checkOrder(messages: ReadonlyArray<Entry>, version: number): void {
  if (messages[0]?.role !== "user") throw new Rejection('messages: first message must use the "user" role');
  const unpaired = findUnpaired(messages);
  if (unpaired?.type === "call") {
    throw new Rejection(
      `messages: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${unpaired.id}.`,
    );
  }
  if (unpaired?.type === "result") {
    throw new Rejection(
      `messages: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${unpaired.id}.`,
    );
  }
  if (version >= 4.6 && messages.at(-1)?.role === "assistant") {
    throw new Rejection(
      "This model does not support assistant message prefill. The conversation must end with a user message.",
    );
  }
}

function checkLoop(messages: ReadonlyArray<Entry>): void {
  const first = openLoop(messages)[0]?.blocks[0];
  if (!first || first.type === "reasoning") return;
  throw new Rejection(
    `messages: Expected \`thinking\` or \`redacted_thinking\`, but found \`${first.type === "call" ? "tool_use" : "text"}\`. ` +
      "When `thinking` is enabled, a final `assistant` message must start with a thinking block.",
  );
}

/** On OpenRouter, where one protocol carries several vendors' signatures. */
function vendorOf(model: string): string {
  return model.slice(0, model.indexOf("/") + 1).replace("~", "");
}

/** Another Claude's thinking is dropped in silence, and any other that does not verify is refused. */
function withReadableThinking(
  conversation: Conversation,
  evidence: Evidence,
  bindsPrefix: boolean,
): Conversation {
  const invalid = "messages: Invalid `signature` in `thinking` block";
  const dropped = new Set<Block>();
  let previous: string | undefined;
  for (const block of blocksOf(conversation.entries)) {
    if (block.type !== "reasoning") continue;
    const claims = evidence.signer.open(block.signature ?? "", block.text);
    if (!claims || vendorOf(claims.model) !== vendorOf(conversation.model)) throw new Rejection(invalid);
    // The oldest block may have lost its predecessors, but no later one may.
    const follows = previous === undefined || claims.previous === previous;
    const fits = !bindsPrefix || (follows && claims.prefix === evidence.meaning.through.get(block));
    if (claims.model !== conversation.model) dropped.add(block);
    else if (fits) previous = fingerprint(block.signature);
    else if (conversation.thinking.dropsMismatched) dropped.add(block);
    else throw new Rejection(`${invalid}. The block is bound to a different conversation.`);
  }
  if (dropped.size === 0) return conversation;
  const entries = conversation.entries.map(({ role, blocks }) => ({
    role,
    blocks: blocks.filter((block) => !dropped.has(block)),
  }));
  return { ...conversation, entries };
}
