/** Faults that come as an error status. `no-credit`, `quota` and the last two do not pass with time. */
const STATUS_FAULTS = [
  "rate-limit",
  "overloaded",
  "server-error",
  "no-credit",
  "quota",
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
  | "refusal"
  | "empty";

export type Fault = FaultName | { readonly kind: "rate-limit"; readonly retryAfterSeconds: number };

export function isStatusFault(name: FaultName | undefined): name is StatusFault {
  return STATUS_FAULTS.some((each) => each === name);
}
