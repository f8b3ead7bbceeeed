import { BadInput, messageOf } from "@longhaul/core";

/** These are OpenEnv's own codes. */
type Code =
  | "INVALID_JSON"
  | "UNKNOWN_TYPE"
  | "VALIDATION_ERROR"
  | "EXECUTION_ERROR"
  | "CAPACITY_REACHED"
  | "SESSION_ERROR";

export class ClientError extends Error {
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

/** Gives what a client is told of a fault. An unexpected one goes to the log alone, since it may quote the true state. */
export function errorFor(
  cause: unknown,
  warn: ((message: string) => void) | undefined,
): { readonly message: string; readonly code: Code } {
  if (cause instanceof ClientError) return { message: cause.message, code: cause.code };
  if (cause instanceof BadInput) return { message: cause.message, code: "VALIDATION_ERROR" };
  warn?.(messageOf(cause));
  return { message: "The server has a fault. Its log says which.", code: "EXECUTION_ERROR" };
}
