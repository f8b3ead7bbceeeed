import { existsSync } from "node:fs";
import * as Predicate from "effect/Predicate";

/** Built beside this module, and missing where the source runs unbundled. */
export const ENTRY = new URL("worker.js", import.meta.url);

/** A plugin that is an object cannot be handed to another process. */
export function canFork(plugins: ReadonlyArray<unknown>): plugins is ReadonlyArray<string> {
  return plugins.every(Predicate.isString) && existsSync(ENTRY);
}
