import { APICallError, TypeValidationError } from "@ai-sdk/provider";
import type { LostAttempt, Part } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { Silence } from "./post.ts";
import { BrokenStream } from "./stream.ts";

/** What a failed attempt means. Statuses alone mislead: an empty account is a 429, a bad template a 500. */
export interface Fault {
  /**
   * `refused` is about this request, and `permanent` about the account, the options or the server.
   * `malformed-call` means that the model replied, and its server could not read the call.
   */
  readonly kind:
    | "overflow"
    | "refused"
    | "malformed-call"
    | "permanent"
    | "rate-limit"
    | "unreachable"
    | "transient";
  readonly message: string;
  /** The message with the whole body of the response. */
  readonly text: string;
  /** How long the provider asked us to wait. */
  readonly retryAfterMs?: number | undefined;
  /** The model's window, if an overflow named it. */
  readonly window?: number | undefined;
  /** Set when the model had begun to work, so that the attempt may be billed. */
  readonly lost?: LostAttempt["cause"] | undefined;
  /** What the model had written by then. */
  readonly parts: ReadonlyArray<Part>;
}

const anyOf = (...patterns: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** In the words of Groq, Ollama, llama.cpp and Bedrock. Each may go on to quote the model. */
const MALFORMED_CALL =
  /tool_use_failed|error parsing tool call|Failed to parse input at pos|invalid sequence as part of ToolUse/i;
const OVERFLOW = anyOf(
  // Anthropic and Bedrock.
  /(?:prompt|input) is too long|exceed context limit/,
  // OpenAI, Groq and Cerebras.
  /context[_ ]length[_ ]exceeded|exceeds the context window|reduce the length of the messages/,
  // Gemini.
  /exceeds the maximum number of tokens|payload size exceeds/,
  // OpenRouter, vLLM, DeepSeek, Mistral and xAI.
  /maximum (?:context|prompt) length|max_tokens must be at least 1/,
  // llama.cpp.
  /exceed_context_size|exceeds the available context/,
  // SGLang and LM Studio.
  /(?:longer|greater) than the (?:model's )?context length|context length of only|exceeds the maximum allowed length/,
  // Kimi and MiniMax.
  /exceeded model token limit|context window exceeds limit/,
);
const WINDOW = anyOf(
  /> (\d+)|tokens allowed \((\d+)\)|"n_ctx": ?(\d+)|model token limit: ?(\d+)/,
  /(?:context|prompt|allowed) length (?:is |of only |of |\()(\d+)/,
);
/** No wait will mend these, although most come with the status of a rate limit. */
const ACCOUNT = anyOf(
  /insufficient[_ ](?:quota|balance)|credit[_ ]balance|credits are depleted|exceeded_current_quota/,
  /spend(?:ing)?[_ ](?:limit|cap)|budget has been exceeded|request too large|PerDay|limit: 0\b/,
);
/** Groq says in a header when a daily allowance will return. Without that, it is no use waiting. */
const DAILY_LIMIT = /(?:tokens|requests|quota|limit).{0,40}per.day/i;
/** llama.cpp reports what a chat template raises as a failure of its own. */
const TEMPLATE = /Jinja Exception|roles must alternate|system message must be|requires --jinja/i;
const REFUSED = /invalid_prompt|content_policy|content_filter|moderation/;
/** Errors with no status: in a stream, from an SDK's own checks, or from Google's sign-in. */
const PERMANENT_WITHOUT_STATUS = anyOf(
  /invalid_request|authentication_error|permission_error|not_found_error/,
  /AI_(?:InvalidArgument|InvalidPrompt|UnsupportedFunctionality|LoadSetting|LoadAPIKey)Error/,
  /default credentials|credential file|invalid_grant|protocol for proxy/,
);
const TRUNCATED_IN_TRANSIT = /request body is not valid JSON.*(?:unexpected end|EOF)/i;
const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|ETIMEDOUT|No connection|certificate/;

export function faultOf(thrown: unknown): Fault {
  const { cause: error, parts } = thrown instanceof BrokenStream ? thrown : { cause: thrown, parts: [] };
  const call = APICallError.isInstance(error) ? error : undefined;
  const headers = call?.responseHeaders ?? {};
  const status = statusOf(error);
  const message = `${status === undefined ? "" : `HTTP ${status}: `}${describe(error)}`;
  const text = `${message} ${call?.responseBody ?? (error instanceof Error ? error.name : JSON.stringify(error))}`;
  const retryAfterMs = retryAfterIn(headers, text);
  const isServerError = status !== undefined && status >= 500;
  // A chunk that the SDK cannot read is the model's own output, whose words say nothing about the fault.
  const isUnreadable = TypeValidationError.isInstance(error) && !Predicate.hasProperty(error.value, "error");

  function kindOf(): Fault["kind"] {
    if (isUnreadable) return "transient";
    if (MALFORMED_CALL.test(text)) return "malformed-call";
    if (TEMPLATE.test(text)) return "permanent";
    if (!isServerError && (ACCOUNT.test(text) || (DAILY_LIMIT.test(text) && !headers["retry-after"])))
      return "permanent";
    if (OVERFLOW.test(text) || status === 413) return "overflow";
    if (headers["x-should-retry"] === "false") return "permanent";
    if (status === 429 || /rate_limit/.test(text)) return "rate-limit";
    if (headers["x-should-retry"] === "true" || TRUNCATED_IN_TRANSIT.test(text)) return "transient";
    if (REFUSED.test(text)) return "refused";
    if (status === undefined) {
      if (UNREACHABLE.test(text)) return "unreachable";
      return PERMANENT_WITHOUT_STATUS.test(text) ? "permanent" : "transient";
    }
    const isPassing = status === 408 || status === 409 || (status === 402 && retryAfterMs !== undefined);
    return isServerError || isPassing ? "transient" : "permanent";
  }
  const window = WINDOW.exec(text)?.slice(1).find(Boolean);
  return {
    kind: kindOf(),
    message,
    text,
    retryAfterMs,
    window: window === undefined ? undefined : Number(window),
    lost: isSilence(error) ? "timed-out" : parts.length > 0 || isUnreadable ? "broke-off" : undefined,
    parts,
  };
}

/** Whether a fault is about the request that was sent, rather than the user's account or the provider's health. */
export function isOfRequest({ kind, text, message }: Fault): boolean {
  if (kind !== "permanent") return kind === "overflow" || kind === "refused" || kind === "malformed-call";
  return !ACCOUNT.test(text) && !/^HTTP (?:3\d\d|40[1-3]|429):/.test(message);
}

function isSilence(error: unknown): boolean {
  return error instanceof Silence || (error instanceof Error && isSilence(error.cause));
}

/** An error inside a stream may carry the status that it would have had. */
function statusOf(error: unknown): number | undefined {
  const status = APICallError.isInstance(error)
    ? error.statusCode
    : Predicate.hasProperty(error, "code")
      ? error.code
      : undefined;
  return Predicate.isNumber(status) && status >= 300 && status < 600 ? status : undefined;
}

/** With whatever it wraps: a socket's error, or the upstream's behind OpenRouter's. */
function describe(error: unknown, depth = 0): string {
  if (!Predicate.isObjectKeyword(error) || depth > 4) return String(error);
  const { message, code, cause, error: inner, data, metadata, raw } = error as Record<string, unknown>;
  const own = Predicate.isString(message) && message !== "" ? message : Predicate.isString(code) ? code : "";
  const wrapped = cause ?? inner ?? data ?? metadata ?? raw;
  const detail = wrapped === undefined || wrapped === null ? "" : describe(wrapped, depth + 1);
  return detail.includes(own) ? detail : own.includes(detail) ? own : `${own}: ${detail}`;
}

function retryAfterIn(headers: Readonly<Record<string, string>>, body: string): number | undefined {
  const after = headers["retry-after"];
  const candidates = [
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
    // Gemini says it in the body.
    Number(/retryDelay\\?": ?\\?"([\d.]+)s/.exec(body)?.[1]) * 1000,
  ];
  const ms = candidates.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
