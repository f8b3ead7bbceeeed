import { DUE_NOW, dayOf, type Facts } from "@longhaul/core";
import { type JournalRecord, MAIN, type Parent, type RecordOf } from "@longhaul/journal";
import * as Schema from "effect/Schema";

const message = "Expected days or turns, such as 10d or 50t, or the word due";

/** An interval such as `10d` is in days. `50t`, or a bare number, is in turns. `due` is whenever an obligation falls due. */
export const Every = Schema.Union([
  Schema.String.check(Schema.isPattern(/^(?:[1-9]\d{0,8}[dt]?|due)$/, { message })),
  Schema.Int.check(Schema.isGreaterThan(0, { message })),
]);
export type Every = typeof Every.Type;

/** A main agent's request, and what was true when it was made. A fact that no longer held is null. */
export interface ProbePoint {
  readonly request: RecordOf<"request">;
  readonly facts: Facts;
}

/** Picks from a run's own records each seat's first answered request at or past each multiple of `every`. */
export class Schedule {
  readonly #length: number;
  readonly #isInDays: boolean;
  /** For each seat, how many due moments there have been. It is kept only where those moments are the periods. */
  readonly #dueCounts: Map<string, number> | undefined;
  readonly #extra: ReadonlySet<number>;
  readonly #firstPeriod: number;
  readonly #facts = new Map<string, Facts>();
  /** For each seat, the period of its latest probe. */
  readonly #periods = new Map<string, number>();
  readonly #unanswered = new Map<number, ProbePoint & { readonly period: number }>();
  #turn: number;

  /** The requests in `extra` are picked whether they are due or not. */
  constructor(every: Every, parent: Parent | undefined, extra: ReadonlySet<number>) {
    this.#length = Number.parseInt(String(every), 10);
    this.#isInDays = String(every).endsWith("d");
    this.#dueCounts = every === "due" ? new Map() : undefined;
    this.#extra = extra;
    this.#turn = parent?.turn ?? 0;
    this.#firstPeriod = this.#periodOf(parent?.days ?? 0, this.#turn, "");
  }

  see(record: JournalRecord): void {
    if (record.type === "turn") this.#turn = record.turn;
    if (record.type === "facts") {
      this.#facts.set(record.seat, Object.assign(this.#facts.get(record.seat) ?? {}, record.changed));
      this.#countDue(record.seat, record.changed);
    }
    if (record.type === "message") this.#countDue(record.seat, record.shows);
    if (record.type !== "request" || record.agent !== MAIN) return;
    const period = this.#periodOf(dayOf(record.time), this.#turn + 1, record.seat);
    if (period > (this.#periods.get(record.seat) ?? this.#firstPeriod) || this.#extra.has(record.id))
      this.#unanswered.set(record.id, {
        request: record,
        facts: { ...this.#facts.get(record.seat) },
        period,
      });
  }

  /**
   * Gives the point to probe, if this input answers its request. A request that overflowed is not probed,
   * since the model never saw it.
   */
  takeAnswered(input: JournalRecord): ProbePoint | undefined {
    const point = input.type === "reply" ? this.#unanswered.get(input.request) : undefined;
    if (!point) return undefined;
    this.#unanswered.delete(point.request.id);
    this.#periods.set(point.request.seat, point.period);
    return point;
  }

  /** A moment is due when the world says so, and again when a message shows it, as the cue of an obligation does. */
  #countDue(seat: string, facts: Facts = {}): void {
    if (Object.keys(facts).some((key) => key.startsWith(DUE_NOW) && facts[key] !== null))
      this.#dueCounts?.set(seat, (this.#dueCounts.get(seat) ?? 0) + 1);
  }

  #periodOf(day: number, turn: number, seat: string): number {
    if (this.#dueCounts) return this.#dueCounts.get(seat) ?? 0;
    return Math.floor((this.#isInDays ? day : turn) / this.#length);
  }
}
