import { type Block, callsIn, type Entry, type Tool, toolOf } from "../conversation.ts";
import type { StatusFault } from "../faults.ts";
import {
  type Fields,
  isFields,
  object,
  objects,
  oneOf,
  optionalNumber,
  optionalObject,
  optionalObjects,
  optionalString,
  parseJson,
  Rejection,
  string,
} from "../json.ts";
import { checkGeminiEffort } from "../profiles/efforts.ts";
import { gemini } from "../profiles/gemini.ts";
import { versionOf } from "../profiles/profile.ts";
import { findKeyword } from "../profiles/schemas.ts";
import { type Answer, data, deltasOf, json, type Rendering, type Wire } from "../wire.ts";

const RPC = "type.googleapis.com/google.rpc";
const EXCEEDED = "You exceeded your current quota, please check your plan and billing details.";

const STATUS_NAMES: Readonly<Record<number, string>> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
  503: "UNAVAILABLE",
};

/** Three of the 429s begin with the same sentence, so a client has to read on. */
const FAULTS: Record<StatusFault, readonly [status: number, message: string, quotaId?: string]> = {
  "rate-limit": [
    429,
    `${EXCEEDED} Quota exceeded, limit: 150`,
    "GenerateRequestsPerMinutePerProjectPerModel",
  ],
  overloaded: [503, "The model is overloaded. Please try again later."],
  "server-error": [500, "An internal error has occurred."],
  "no-credit": [
    429,
    `${EXCEEDED} Quota exceeded, limit: 0`,
    "GenerateRequestsPerMinutePerProjectPerModel-FreeTier",
  ],
  quota: [429, `${EXCEEDED} Quota exceeded, limit: 250`, "GenerateRequestsPerDayPerProjectPerModel"],
  "spend-cap": [
    429,
    "Your project has exceeded its monthly spending cap. Please go to AI Studio at https://ai.studio/spend to manage your project spend cap.",
  ],
  "request-too-large": [400, "Request payload size exceeds the limit: 20971520 bytes."],
  "bad-key": [401, "API key not valid"],
};

const STOPS = {
  end: "STOP",
  calls: "STOP",
  "output-cap": "MAX_TOKENS",
  window: "MAX_TOKENS",
  refusal: "SAFETY",
};

export function googleError(code: number, message: string, details?: ReadonlyArray<Fields>): Fields {
  return { error: { code, message, status: STATUS_NAMES[code], details } };
}

export const google: Wire = {
  route: /^\/v1beta\/models\/[^/:]+:(streamGenerateContent|generateContent)$/,
  profileOf: gemini,
  reject: ({ status, message }) => json(status, googleError(status, message)),
  render,

  read({ path, body }) {
    const [model = "", method] = path.slice(path.lastIndexOf("/") + 1).split(":");
    const config = optionalObject(body, "generationConfig") ?? {};
    const thinking = optionalObject(config, "thinkingConfig") ?? {};
    const effort = optionalString(thinking, "thinkingLevel")?.toLowerCase();
    checkGeminiEffort(model, effort);
    const calling = optionalObject(optionalObject(body, "toolConfig") ?? {}, "functionCallingConfig");
    const system = optionalObjects(optionalObject(body, "systemInstruction") ?? {}, "parts") ?? [];
    return {
      model,
      streams: method === "streamGenerateContent",
      tools: (optionalObjects(body, "tools") ?? [])
        .flatMap((tool) => optionalObjects(tool, "functionDeclarations") ?? [])
        .map(readTool),
      entries: [
        { role: "system", blocks: system.map((part) => ({ type: "text", text: string(part, "text") })) },
        ...readContents(objects(body, "contents")),
      ],
      thinking: {
        mode: thinking.thinkingBudget === 0 ? "off" : "on",
        effort,
        shown: thinking.includeThoughts === true,
      },
      maxOutputTokens: optionalNumber(config, "maxOutputTokens"),
      temperature: optionalNumber(config, "temperature"),
      requiresCall: calling?.mode === "ANY",
    };
  },

  fail(fault, { key, retryAfterSeconds }) {
    const [status, message, quotaId] = FAULTS[fault];
    if (!quotaId)
      return json(status, googleError(status, fault === "bad-key" ? `${message}: ${key}` : message));
    const details: Fields[] = [{ "@type": `${RPC}.QuotaFailure`, violations: [{ quotaId }] }];
    if (retryAfterSeconds !== undefined) {
      details.push({ "@type": `${RPC}.RetryInfo`, retryDelay: `${retryAfterSeconds}s` });
    }
    return json(status, googleError(status, message, details));
  },

  overflow(_conversation, { inputTokens, windowTokens }) {
    if (inputTokens <= windowTokens) return undefined;
    const message = `The input token count (${inputTokens}) exceeds the maximum number of tokens allowed (${windowTokens}).`;
    return json(400, googleError(400, message));
  },
};

function readTool(from: Fields): Tool {
  const parameters = optionalObject(from, "parameters");
  const schema = optionalObject(from, "parametersJsonSchema");
  if (parameters && schema)
    throw new Rejection("parameters and parameters_json_schema are mutually exclusive.");
  const unknown = findKeyword(parameters, ["$schema", "const", "additionalProperties", "exclusiveMinimum"]);
  if (unknown) {
    throw new Rejection(
      `Invalid JSON payload received. Unknown name "${unknown}" at 'parameters': Cannot find field.`,
    );
  }
  return toolOf(string(from, "name"), from, parameters ?? schema);
}

/** Ids are optional here, so a call without one is named after its place, and answered in order. */
function readContents(contents: ReadonlyArray<Fields>): Entry[] {
  let callIds: string[] = [];
  return contents.map((content, at) => {
    const blocks = (optionalObjects(content, "parts") ?? []).map((part, index): Block => {
      const signature = optionalString(part, "thoughtSignature");
      const call = optionalObject(part, "functionCall");
      if (call) {
        const id = optionalString(call, "id") ?? `call_${at}_${index}`;
        const text = JSON.stringify(optionalObject(call, "args") ?? {});
        return { type: "call", id, tool: string(call, "name"), text, signature };
      }
      const result = optionalObject(part, "functionResponse");
      if (!result)
        return { type: part.thought === true ? "reasoning" : "text", text: string(part, "text"), signature };
      const nextId = callIds.shift() ?? "";
      const response = object(result, "response");
      const text = [response.content, response.output].find((each) => typeof each === "string");
      return {
        type: "result",
        id: optionalString(result, "id") ?? nextId,
        text: text ?? JSON.stringify(response),
      };
    });
    callIds = callsIn(blocks).map((call) => call.id);
    const role = content.role === undefined ? "user" : oneOf(content, "role", ["user", "model"]);
    return { role: role === "model" ? "assistant" : role, blocks };
  });
}

function partsOf({ model, blocks, reasoning }: Answer): Fields[] {
  const parts = blocks.flatMap((block): Fields[] => {
    if (block.type === "text") return deltasOf(block.text).map((text) => ({ text }));
    const id = versionOf(model) >= 3 ? block.id : undefined;
    return [{ functionCall: { id, name: block.tool, args: parseJson(block.text) } }];
  });
  if (!reasoning) return parts;
  // The signature rides on the first call, or else on the last part.
  const firstCall = parts.findIndex((part) => "functionCall" in part);
  const signed = firstCall === -1 ? parts.length - 1 : firstCall;
  return [
    ...deltasOf(reasoning.text).map((text) => ({ text, thought: true })),
    ...parts.map((part, at) => (at === signed ? { ...part, thoughtSignature: reasoning.signature } : part)),
  ];
}

/** Gemini sends arguments parsed, so it cannot send broken ones at all. */
export function hasMalformedCall({ blocks }: Answer): boolean {
  return callsIn(blocks).some((call) => !isFields(parseJson(call.text)));
}

function render(answer: Answer): Rendering {
  const { inputTokens, cachedTokens, outputTokens, reasoningTokens } = answer.usage;
  const malformed = hasMalformedCall(answer);
  const parts = malformed ? [] : partsOf(answer);
  const finishReason = malformed ? "MALFORMED_FUNCTION_CALL" : STOPS[answer.stop];
  const usageMetadata = {
    promptTokenCount: inputTokens,
    cachedContentTokenCount: cachedTokens || undefined,
    candidatesTokenCount: outputTokens - reasoningTokens,
    thoughtsTokenCount: reasoningTokens || undefined,
    totalTokenCount: inputTokens + outputTokens,
  };
  const chunk = (some: ReadonlyArray<Fields>, last = false): Fields => ({
    candidates: [
      {
        content: { role: "model", parts: some.length > 0 ? some : undefined },
        finishReason: last ? finishReason : undefined,
        index: 0,
      },
    ],
    usageMetadata: last ? usageMetadata : { promptTokenCount: inputTokens, totalTokenCount: inputTokens },
    modelVersion: answer.model,
    responseId: answer.tag,
  });
  return {
    opening: data(chunk([])),
    content: parts.map((part) => data(chunk([part]))),
    closing: [data(chunk([], true))],
    failure: data(googleError(503, FAULTS.overloaded[1])),
    whole: chunk(parts, true),
  };
}
