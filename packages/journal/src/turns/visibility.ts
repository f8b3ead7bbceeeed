import type { Facts, View } from "@longhaul/core";
import { type ContextSelection, hasAddedText, isSelected } from "./context.ts";

type Value = Facts[string];

/** The latest entry of the history that showed a fact, and the value that it showed. */
type Showing = readonly [entry: number, value: Value];

/** A result that shows `stock.storage.*` shows that there is nothing else under that prefix. */
const WILDCARD = "*";

/** Tells which facts, and which of its own turns, one agent has in its context. */
export class ContextVisibility {
  private readonly agent: { readonly context: ContextSelection };
  private readonly showings = new Map<string, Showing>();
  private readonly entryOfTurn = new Map<number, number>();
  /** The latest result in an agent's own words, such as notes read back or a sub-agent's report. It may hold any fact. */
  private freeTextEntry: number | undefined;
  /** The messages since the latest request, which the model has not been sent yet. */
  private readonly unsent: Array<{
    readonly entry: number;
    readonly shows: Facts;
    readonly isFreeText: boolean;
  }> = [];

  constructor(agent: { readonly context: ContextSelection }) {
    this.agent = agent;
  }

  addTurn(entry: number, turn: number): void {
    this.entryOfTurn.set(turn, entry);
  }

  addMessage(entry: number, shows: Facts | undefined, isFreeText: boolean): void {
    if (shows || isFreeText) this.unsent.push({ entry, shows: shows ?? {}, isFreeText });
  }

  /** A request has gone out, so the messages before this entry count as shown. The default is all of them. */
  markSent(before = Infinity): void {
    const count = this.unsent.findLastIndex(({ entry }) => entry < before) + 1;
    for (const { entry, shows, isFreeText } of this.unsent.splice(0, count)) {
      if (isFreeText) this.freeTextEntry = entry;
      for (const key in shows) this.showings.set(key, [entry, shows[key] ?? null]);
    }
  }

  /** `truth` is undefined for a fact that is shown but never journaled, which is taken not to change. */
  viewOf(fact: string, truth: Value | undefined): View {
    const [entry, value] = this.showingOf(fact) ?? [];
    if (entry === undefined) return this.hasFreeText ? "unknown" : "never-shown";
    if (!isSelected(this.agent.context, entry)) return this.viewOfDropped;
    return truth === undefined || truth === value ? "in-view" : "stale";
  }

  viewOfTurn(turn: number): View {
    const entry = this.entryOfTurn.get(turn);
    if (entry === undefined) return "never-shown";
    return isSelected(this.agent.context, entry) ? "in-view" : this.viewOfDropped;
  }

  /** An entry that has left the context may live on in a summary or a note. */
  private get viewOfDropped(): View {
    return hasAddedText(this.agent.context) || this.hasFreeText ? "unknown" : "evicted";
  }

  private get hasFreeText(): boolean {
    return this.freeTextEntry !== undefined && isSelected(this.agent.context, this.freeTextEntry);
  }

  private showingOf(fact: string): Showing | undefined {
    let latest = this.showings.get(fact);
    for (let dot = fact.indexOf("."); dot !== -1; dot = fact.indexOf(".", dot + 1)) {
      const [entry] = this.showings.get(fact.slice(0, dot + 1) + WILDCARD) ?? [];
      if (entry !== undefined && entry > (latest?.[0] ?? -1)) latest = [entry, null];
    }
    return latest;
  }
}
