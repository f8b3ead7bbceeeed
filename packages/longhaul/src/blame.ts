import { BadInput, messageOf } from "@longhaul/core";
import * as Predicate from "effect/Predicate";

/** A file that the system refuses is the user's to mend, as is one that cannot be understood. */
export function blame(path: string): (cause: unknown) => never {
  return (cause) => {
    if (!(cause instanceof BadInput) && !Predicate.hasProperty(cause, "syscall")) throw cause;
    const isMissing = Predicate.hasProperty(cause, "code") && cause.code === "ENOENT";
    throw new BadInput({
      message: `${path}: ${isMissing ? "There is no such file or folder." : messageOf(cause)}`,
    });
  };
}
