import type { StatusFault } from "../faults.ts";
import { json, type Outgoing, type Wire } from "../wire.ts";
import { exceptionFrame } from "./event-stream.ts";

const UNAVAILABLE = "Bedrock is unable to process your request.";

/** Bedrock has no spending cap of its own. An AWS budget enforces one by attaching a policy that denies. */
const FAULTS: Record<StatusFault, readonly [status: number, message: string]> = {
  "rate-limit": [429, "Too many tokens, please wait before trying again."],
  overloaded: [503, UNAVAILABLE],
  "server-error": [
    500,
    "The system encountered an unexpected error during processing. Try your request again.",
  ],
  "no-credit": [
    403,
    "Model access is denied due to INVALID_PAYMENT_INSTRUMENT: A valid payment instrument must be provided.",
  ],
  quota: [429, "Too many tokens per day, please wait before trying again."],
  "spend-cap": [
    403,
    "User: mock is not authorized to perform: bedrock:InvokeModelWithResponseStream with an explicit deny in an identity-based policy",
  ],
  "request-too-large": [413, "Request Entity Too Large"],
  "bad-key": [403, "Authentication failed: Please make sure your API Key is valid."],
};

const ERROR_TYPES: Readonly<Record<number, string>> = {
  403: "AccessDeniedException",
  404: "ResourceNotFoundException",
  429: "ThrottlingException",
  500: "InternalServerException",
  503: "ServiceUnavailableException",
};

export const STREAM_FAILURE = exceptionFrame("serviceUnavailableException", UNAVAILABLE);

/** Both of Bedrock's APIs fail alike. */
export const bedrockErrors: Pick<Wire, "reject" | "fail" | "overflow"> = {
  reject: ({ status, message }) => typed(json(status, { message })),

  fail(fault, { key, retryAfterSeconds }) {
    const [status, message] = FAULTS[fault];
    // The capital letter is how AWS's front door spells the field.
    const body = fault === "bad-key" ? { Message: `${message} ${key}` } : { message };
    return typed(json(status, body, retryAfterSeconds));
  },

  overflow(_conversation, { inputTokens, windowTokens }) {
    if (inputTokens <= windowTokens) return undefined;
    return typed(json(400, { message: "Input is too long for requested model." }));
  },
};

/** The type of an error is in a header only. */
function typed(outgoing: Outgoing): Outgoing {
  const type = ERROR_TYPES[outgoing.status] ?? "ValidationException";
  return { ...outgoing, headers: { ...outgoing.headers, "x-amzn-errortype": type } };
}
