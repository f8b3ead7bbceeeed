import type { StatusFault } from "../faults.ts";
import type { Fields } from "../json.ts";
import { json, type Wire } from "../wire.ts";

export const OVERFLOW = {
  code: "context_length_exceeded",
  message: "Your input exceeds the context window of this model. Please adjust your input and try again.",
};

export const SERVER_ERROR = "The server had an error while processing your request.";

const FAULTS: Record<
  StatusFault,
  readonly [status: number, type: string, code: string | null, message: string]
> = {
  "rate-limit": [429, "tokens", "rate_limit_exceeded", "Rate limit reached on tokens per min (TPM)."],
  overloaded: [503, "server_error", "server_is_overloaded", "Our servers are currently overloaded."],
  "server-error": [500, "server_error", null, SERVER_ERROR],
  "no-credit": [429, "insufficient_quota", "credit_balance_exhausted", "You have no credits remaining."],
  quota: [429, "insufficient_quota", "project_spend_limit_exceeded", "You exceeded your current quota."],
  "spend-cap": [
    429,
    "insufficient_quota",
    "organization_spend_limit_exceeded",
    "Your organization has reached its configured enforced spend limit. Update your limit at https://platform.openai.com/settings/organization/limits.",
  ],
  "request-too-large": [
    429,
    "tokens",
    "rate_limit_exceeded",
    "Request too large on tokens per min (TPM): Limit 30000, Requested 45000.",
  ],
  "bad-key": [401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided"],
};

export function openaiError(
  message: string,
  code?: string | null,
  type = "invalid_request_error",
  param?: string,
): Fields {
  return { error: { message, type, param: param ?? null, code: code ?? null } };
}

/** Responses and Chat fail alike, and compatible services copy them. */
export const failAsOpenai: Wire["fail"] = (fault, { key, retryAfterSeconds }) => {
  const [status, type, code, message] = FAULTS[fault];
  const said = fault === "bad-key" ? `${message}: ${key}.` : message;
  return json(status, openaiError(said, code, type), retryAfterSeconds);
};
