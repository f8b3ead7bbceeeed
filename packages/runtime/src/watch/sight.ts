import type { Facts, View } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";

type Value = Facts[string];
type Showing = readonly [entry: number, value: Value];

/** A result that shows `stock.storage.*` shows that there is nothing else under that prefix. */
const EVERY = "*";

/** What one agent had in view at its latest request, folded from the journal. */
export class Sight {
  #entries = 0;
  /** The stretches of its history that are sent. The last one grows with it. */
  #ranges: Array<{ readonly from: number; readonly to: number }> = [{ from: 0, to: Infinity }];
  /** The context has a summary, pinned notes or retrieved text. */
  #hasDigest = false;
  /** The latest result that is in an agent's own words: notes read back, or a sub-agent's report. */
  #hearsay = -1;
  readonly #shown = new Map<string, Showing>();
  readonly #entryOfTurn = new Map<number, number>();
  /** Results since that request, which it has yet to see. */
  #unseen: Array<{ readonly entry: number; readonly shows: Facts; readonly isHearsay: boolean }> = [];

  addTurn(turn: number): void {
    this.#entryOfTurn.set(turn, this.#entries++);
  }

  addMessage(shows: Facts | undefined, isHearsay: boolean): void {
    if (shows || isHearsay) this.#unseen.push({ entry: this.#entries, shows: shows ?? {}, isHearsay });
    this.#entries++;
  }

  choose({ parts, pinned, extends: isExtension }: RecordOf<"context">): void {
    const hasDigest = pinned !== undefined || parts.some((part) => "role" in part && part.role === "user");
    this.#hasDigest = hasDigest || (isExtension === true && this.#hasDigest);
    if (!isExtension)
      this.#ranges = [...parts.filter((part) => "to" in part), { from: this.#entries, to: Infinity }];
  }

  request({ evictedTokens }: RecordOf<"request">): void {
    // A fork with a larger window gets its history back without a choice.
    if (evictedTokens === 0) this.#ranges = [{ from: 0, to: Infinity }];
    for (const { entry, shows, isHearsay } of this.#unseen.splice(0)) {
      if (isHearsay) this.#hearsay = entry;
      for (const key in shows) this.#shown.set(key, [entry, shows[key] ?? null]);
    }
  }

  /** `truth` is undefined for a fact that is shown but never journaled, which is taken not to change. */
  viewOf(fact: string, truth: Value | undefined): View {
    const [entry, value] = this.#showingOf(fact) ?? [];
    if (entry === undefined) return this.#isSent(this.#hearsay) ? "unknown" : "never-shown";
    if (!this.#isSent(entry)) return this.#outOfView;
    return truth === undefined || truth === value ? "in-view" : "stale";
  }

  viewOfTurn(turn: number): View {
    const entry = this.#entryOfTurn.get(turn);
    if (entry === undefined) return "never-shown";
    return this.#isSent(entry) ? "in-view" : this.#outOfView;
  }

  get #outOfView(): View {
    return this.#hasDigest || this.#isSent(this.#hearsay) ? "unknown" : "evicted";
  }

  #isSent(entry: number): boolean {
    return this.#ranges.some(({ from, to }) => from <= entry && entry < to);
  }

  #showingOf(fact: string): Showing | undefined {
    let latest = this.#shown.get(fact);
    for (let dot = fact.indexOf("."); dot !== -1; dot = fact.indexOf(".", dot + 1)) {
      const [entry] = this.#shown.get(fact.slice(0, dot + 1) + EVERY) ?? [];
      if (entry !== undefined && entry > (latest?.[0] ?? -1)) latest = [entry, null];
    }
    return latest;
  }
}
