/** Faults that come as an error status. Those from `no-credit` onwards do not pass with time. */
const STATUS_FAULTS = [
  "rate-limit",
  "overloaded",
  "server-error",
  "no-credit",
  "quota",
  "spend-cap",
  "request-too-large",
  "bad-key",
] as const;
export type StatusFault = (typeof STATUS_FAULTS)[number];

export type FaultName =
  | StatusFault
  /** The socket closes before the headers. */
  | "disconnect"
  /** The stream ends after a complete tool call, without its terminal event. */
  | "cut-stream"
  /** An error inside a 200. */
  | "stream-error"
  /** Headers and a first chunk, then silence. */
  | "stall"
  /** A tool call is cut off by the output cap. */
  | "truncated-arguments"
  /** The model writes a call that is not valid JSON, and each server deals with that in its own way. */
  | "malformed-call"
  | "refusal"
  | "empty";

export type Fault = FaultName | { readonly kind: "rate-limit"; readonly retryAfterSeconds: number };

/** Some servers quote a malformed call in their error, where "per day" can pass for a daily quota. */
export const MALFORMED_ARGUMENTS = '{"text":"Cola sells 6 per day"}]';

export function isStatusFault(name: FaultName | undefined): name is StatusFault {
  return STATUS_FAULTS.some((each) => each === name);
}
