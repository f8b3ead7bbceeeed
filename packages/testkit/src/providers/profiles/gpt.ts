import { blocksOf, type Conversation, callsIn, type Tool } from "../conversation.ts";
import { Rejection } from "../json.ts";
import { type Evidence, type Profile, versionOf } from "./profile.ts";
import { findKeyword, findOptionalProperty, hasOpenObject } from "./schemas.ts";

const ID_LENGTH_MAX = { chat: 40, responses: 64 };

export function isReasoningGpt(model: string): boolean {
  return /(^|\/)o\d/.test(model) || (model.includes("gpt-") && versionOf(model) >= 5);
}

export function reasoningIdOf(tag: string): string {
  return `rs_${tag}`;
}

export function gpt(model: string, api: keyof typeof ID_LENGTH_MAX): Profile {
  const reasons = isReasoningGpt(model);
  return {
    cache: { needsMarkers: false, tokensMin: 1024, billsWrites: versionOf(model) >= 5.6 },
    callId: (hash) => `call_${hash}`,
    reasoning: ({ thinking }) => reasons && thinking.mode !== "off" && (thinking.shown ? "shown" : "hidden"),
    admit(conversation, evidence) {
      if (reasons && conversation.temperature !== undefined && conversation.thinking.mode !== "off") {
        const message = "Unsupported parameter: 'temperature' is not supported with this model.";
        throw new Rejection(message, { code: "unsupported_parameter" });
      }
      conversation.tools.forEach(checkTool);
      for (const { id, tool } of callsIn(blocksOf(conversation.entries))) {
        checkName(tool);
        if (id.length <= ID_LENGTH_MAX[api]) continue;
        const message = `Invalid call id: string too long. Expected a string with maximum length ${ID_LENGTH_MAX[api]}.`;
        throw new Rejection(message, { code: "string_above_max_length" });
      }
      checkEncrypted(conversation, evidence);
      return conversation;
    },
  };
}

function checkName(name: string): void {
  if (/^[\w-]{1,64}$/.test(name)) return;
  const message = "Invalid 'name': string does not match pattern '^[a-zA-Z0-9_-]{1,64}$'.";
  throw new Rejection(message, { code: "invalid_value" });
}

function checkTool({ name, parameters, strict }: Tool): void {
  checkName(name);
  if (!strict) return;
  const refuse = (why: string) =>
    new Rejection(`Invalid schema for function '${name}': ${why}.`, { code: "invalid_function_parameters" });
  if (parameters.type !== "object") throw refuse(`schema must be a JSON Schema of 'type: "object"'`);
  if (hasOpenObject(parameters))
    throw refuse("'additionalProperties' is required to be supplied and to be false");
  const optional = findOptionalProperty(parameters);
  if (optional) throw refuse(`'required' must include every key in properties. Missing '${optional}'`);
  const keyword = findKeyword(parameters, ["allOf", "not", "if", "uniqueItems"]);
  if (keyword) throw refuse(`'${keyword}' is not permitted`);
}

function checkEncrypted({ model, entries }: Conversation, { signer }: Evidence): void {
  for (const block of blocksOf(entries)) {
    if (block.type !== "reasoning" || block.signature === undefined) continue;
    const claims = signer.open(block.signature);
    if (claims?.model === model && (block.id === undefined || block.id === reasoningIdOf(claims.prefix)))
      continue;
    const message = `The encrypted content for item ${block.id ?? "without an id"} could not be verified.`;
    throw new Rejection(message, { code: "invalid_encrypted_content" });
  }
}
