import { dayOf, type Time } from "@longhaul/core";
import { MAIN } from "@longhaul/journal";
import type { Fields } from "./dialect.ts";

/** When an event happened, by the wall clock. */
export interface WallTime {
  readonly timestamp: string;
  /** The seconds that models had taken by then. */
  readonly working_start: number;
}

interface Span {
  readonly id: string;
  readonly name: string;
}

/** One seat's events, in spans: its days, and in those its sub-agents' tasks. */
export class SeatEvents {
  readonly #seat: string;
  readonly #now: () => WallTime;
  readonly #events: Fields[] = [];
  /** The events to insert, by the index of the event that they follow. */
  readonly #inserted = new Map<number, Fields[]>();
  /** The index of each turn's last event. */
  readonly #turnEnds = new Map<number, number>();
  readonly #open: Span[] = [];
  /** How many of the open spans are outside the day's. */
  readonly #dayDepth: number;
  #day = 0;
  #count = 0;

  constructor(seat: string, hasRivals: boolean, now: () => WallTime) {
    this.#seat = seat;
    this.#now = now;
    if (hasRivals) this.#begin("seat", seat);
    this.#dayDepth = this.#open.length;
  }

  /** Makes the span of this agent the open one. A task that runs past midnight stays in the day that it began. */
  enter({ agent, time }: { readonly agent: string; readonly time: Time }): void {
    const inDay = this.#dayDepth + 1;
    if (agent === MAIN && dayOf(time) > this.#day) this.#closeTo(this.#dayDepth);
    if (this.#open.length < inDay) {
      this.#day = dayOf(time);
      this.#begin("day", `Day ${this.#day}`);
    }
    const depth =
      agent === MAIN ? inDay : this.#open.findLastIndex(({ name }, at) => at >= inDay && name === agent) + 1;
    if (depth > 0) return this.#closeTo(depth);
    // Inspect's viewer hides a short task unless a tool began it.
    this.#begin("tool", agent);
    this.#begin("agent", agent);
  }

  add(event: Fields, turn?: number): void {
    this.#events.push({ uuid: this.#newId(), span_id: this.#open.at(-1)?.id, ...this.#now(), ...event });
    if (turn !== undefined) this.#turnEnds.set(turn, this.#events.length - 1);
  }

  /** Puts an event after those of a turn that is over or, if the seat had no such turn, after its last before. */
  insert(event: Fields, turn: number): void {
    let latest = turn;
    while (latest > 0 && !this.#turnEnds.has(latest)) latest--;
    const index = this.#turnEnds.get(latest);
    if (index === undefined) return this.add(event);
    const { span_id, timestamp, working_start } = this.#events[index] as Fields;
    const placed = { uuid: this.#newId(), span_id, timestamp, working_start, ...event };
    this.#inserted.set(index, [...(this.#inserted.get(index) ?? []), placed]);
  }

  /** Ends the open spans, and gives all the seat's events. */
  close(): Fields[] {
    this.#closeTo(0);
    return this.#events.flatMap((event, index) => [event, ...(this.#inserted.get(index) ?? [])]);
  }

  #begin(type: string, name: string): void {
    const id = this.#newId();
    const parent_id = this.#open.at(-1)?.id;
    this.#open.push({ id, name });
    this.add({ event: "span_begin", id, parent_id, type, name });
  }

  #closeTo(depth: number): void {
    while (this.#open.length > depth) {
      this.add({ event: "span_end", id: this.#open.at(-1)?.id });
      this.#open.pop();
    }
  }

  #newId(): string {
    return `${this.#seat}-${++this.#count}`;
  }
}
