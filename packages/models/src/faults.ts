import { APICallError } from "@ai-sdk/provider";
import * as Predicate from "effect/Predicate";
import { BrokenStream } from "./stream.ts";

/** What a failed attempt means. Statuses alone mislead: an empty account is a 429, a bad template a 500. */
export interface Fault {
  /** `refused` is about this request, and `permanent` about the account or the server. */
  readonly kind: "overflow" | "refused" | "permanent" | "rate-limit" | "unreachable" | "transient";
  readonly message: string;
  /** How long the provider asked us to wait. */
  readonly retryAfterMs?: number | undefined;
  /** The model's window, if an overflow named it. */
  readonly window?: number | undefined;
  readonly mayBeBilled: boolean;
}

/** In the words of Anthropic, OpenAI, Gemini, OpenRouter, vLLM and llama.cpp. */
const OVERFLOW =
  /prompt is too long|exceed context limit|context_length_exceeded|exceeds the context window|exceeds the maximum number of tokens|maximum context length|max_tokens must be at least 1|exceed_context_size|exceeds the available context|payload size exceeds/i;
const WINDOW = /> (\d+)|tokens allowed \((\d+)\)|maximum context length is (\d+)|"n_ctx": ?(\d+)/;
/** No wait will mend these, whatever their status. */
const PERMANENT =
  /insufficient_quota|credit_balance|credit balance|spend_limit|request too large|PerDay|per day|limit: 0\b|roles must alternate|system message must be/i;
const REFUSED = /invalid_prompt|content_policy|content_filter|moderation/;
const PERMANENT_IN_STREAM = /invalid_request|authentication_error|permission_error|not_found_error/;
const TRUNCATED_IN_TRANSIT = /request body is not valid JSON.*(?:unexpected end|EOF)/i;
const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|certificate/;

export function faultOf(thrown: unknown): Fault {
  const mayBeBilled = thrown instanceof BrokenStream;
  const error = mayBeBilled ? thrown.cause : thrown;
  const call = APICallError.isInstance(error) ? error : undefined;
  const headers = call?.responseHeaders ?? {};
  const status = statusOf(error);
  const message = `${status === undefined ? "" : `HTTP ${status}: `}${describe(error)}`;
  const text = `${message} ${call?.responseBody ?? (error instanceof Error ? "" : JSON.stringify(error))}`;
  const retryAfterMs = retryAfterIn(headers, text);

  function kindOf(): Fault["kind"] {
    if (PERMANENT.test(text)) return "permanent";
    if (OVERFLOW.test(text) || status === 413) return "overflow";
    if (headers["x-should-retry"] === "false") return "permanent";
    if (status === 429 || /rate_limit/.test(text)) return "rate-limit";
    if (headers["x-should-retry"] === "true" || TRUNCATED_IN_TRANSIT.test(text)) return "transient";
    if (REFUSED.test(text)) return "refused";
    if (status === undefined)
      return UNREACHABLE.test(text)
        ? "unreachable"
        : PERMANENT_IN_STREAM.test(text)
          ? "permanent"
          : "transient";
    return status >= 500 || status === 408 || status === 409 || (status === 402 && retryAfterMs !== undefined)
      ? "transient"
      : "permanent";
  }
  const window = WINDOW.exec(text)?.slice(1).find(Boolean);
  return {
    kind: kindOf(),
    message,
    retryAfterMs,
    window: window === undefined ? undefined : Number(window),
    mayBeBilled,
  };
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
