import { type Json, quote, sum } from "@longhaul/core";
import { isBlank } from "./json.ts";

/** The kinds are limited because a file can name any number of them, and they go into a header. */
const MOST_KINDS = 20;

/** Counts what a reader left out of a conversation or changed in it, by kind. */
export class Notes {
  readonly #leftOut = new Map<string, number>();
  readonly #changed = new Map<string, number>();

  leaveOut(kind: string, count = 1): void {
    if (count > 0) this.#leftOut.set(kind, (this.#leftOut.get(kind) ?? 0) + count);
  }

  /** Notes as left out each field of an object that holds anything and was not read. */
  leaveOutFields(object: Readonly<Record<string, Json | undefined>>, read: ReadonlySet<string>): void {
    for (const [key, value] of Object.entries(object))
      if (!read.has(key) && !isBlank(value)) this.leaveOut(`field ${quote(key)}`);
  }

  change(kind: string): void {
    this.#changed.set(kind, (this.#changed.get(kind) ?? 0) + 1);
  }

  get warnings(): string[] {
    return [...listed("Left out", this.#leftOut), ...listed("Changed", this.#changed)];
  }
}

function listed(title: string, counts: ReadonlyMap<string, number>): string[] {
  const all = [...counts];
  const others = sum(all.splice(MOST_KINDS), ([, count]) => count);
  if (others > 0) all.push(["others", others]);
  return all.length === 0
    ? []
    : [`${title}: ${all.map(([kind, count]) => `${kind} (${count})`).join(", ")}.`];
}
