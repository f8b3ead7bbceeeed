import * as Data from "effect/Data";
import * as Predicate from "effect/Predicate";
import type { Facts } from "./data.ts";

/** A user's mistake. Nothing has been written. */
export class BadInput extends Data.TaggedError("BadInput")<{ readonly message: string }> {}

/** An agent's mistake. It goes back to the agent as text, and the run goes on. */
export class Refusal extends Data.TaggedError("Refusal")<{
  readonly message: string;
  readonly shows: Facts;
}> {}

/** A model or a source could not answer. The run pauses and stays resumable. */
export class Unavailable extends Data.TaggedError("Unavailable")<{ readonly message: string }> {}

/**
 * A request is more than the model can take. `window` is the model's window in its own tokens, if the model
 * said.
 */
export class Overflow extends Data.TaggedError("Overflow")<{
  readonly message: string;
  readonly window?: number | undefined;
}> {}

export function refuse(message: string, shows: Facts = {}): Refusal {
  return new Refusal({ message, shows });
}

/** Fails the run loudly when a rule that must always hold does not. */
export function invariant(holds: boolean, rule: string): asserts holds {
  if (!holds) throw new Error(`Broken invariant: ${rule}`);
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/**
 * Makes a handler for `catch` that reports a problem with a user's file as `BadInput`, with the path first.
 * That covers a file that the system refuses and one that cannot be understood. Other errors pass unchanged.
 */
export function rethrowWithPath(path: string): (cause: unknown) => never {
  return (cause) => {
    if (!(cause instanceof BadInput) && !Predicate.hasProperty(cause, "syscall")) throw cause;
    const isMissing = Predicate.hasProperty(cause, "code") && cause.code === "ENOENT";
    throw new BadInput({
      message: `${path}: ${isMissing ? "There is no such file or folder." : messageOf(cause)}`,
    });
  };
}
