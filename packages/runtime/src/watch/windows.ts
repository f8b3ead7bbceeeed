import type { Header, JournalRecord, RecordOf } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import { windowAfterOverflow } from "../machine/memory.ts";

type Request = RecordOf<"request">;

const keyOf = ({ seat, agent }: Pick<Request, "seat" | "agent">): string => `${seat}/${agent}`;

/**
 * Follows a run's records to tell the window of each request. A strategy such as `full` ignores
 * `memory.tokens`, so its window is not known until an overflow has shown the model's own.
 */
export class ContextWindows {
  #header: Header | undefined;
  /** Of the agents whose strategy has no budget. */
  readonly #ownWindows = new Map<string, number | null>();
  /** Each agent's latest request. */
  readonly #requests = new Map<string, Request>();

  see(record: JournalRecord): void {
    if (record.type === "header") this.#header = record;
    if (record.type === "request") this.#requests.set(keyOf(record), record);
    if (record.type === "agent") {
      if (record.ownWindow === undefined && !this.#isFullInFormat1(record.seat))
        this.#ownWindows.delete(keyOf(record));
      else this.#ownWindows.set(keyOf(record), record.ownWindow ?? null);
    }
    if (record.type !== "rejection" || !record.isOverflow) return;
    for (const [key, { id, contextTokens }] of this.#requests)
      if (id === record.request && this.#ownWindows.has(key))
        this.#ownWindows.set(key, windowAfterOverflow(contextTokens));
  }

  /** Of an agent's latest request. Null while it is not known. */
  of(request: Request): number | null {
    const own = this.#ownWindows.get(keyOf(request));
    if (own === undefined) return request.contextLimit;
    // An overflow never shrinks a window below a floor, which only the request's limit shows.
    return own === null ? null : Math.max(own, request.contextLimit);
  }

  /** Format 1 does not say which strategies have no budget, and `full` was the only such one built in. */
  #isFullInFormat1(seat: string): boolean {
    if (this.#header?.format !== 1) return false;
    const { seats, memory } = this.#header.config;
    const own: unknown = seats?.find(({ name }) => name === seat)?.memory;
    return ((Predicate.isObject(own) ? own.name : own) ?? memory.name) === "full";
  }
}
