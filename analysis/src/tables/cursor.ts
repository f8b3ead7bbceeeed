import { dayOf, type Time } from "@longhaul/core";
import {
  type Header,
  JournalError,
  type JournalLine,
  type Meltdown,
  type RecordOf,
  Tally,
} from "@longhaul/journal";
import { ContextWindows, type Review } from "@longhaul/runtime";

/** A turn's request, and the reply that it got. */
export interface Exchange {
  readonly request: RecordOf<"request">;
  readonly reply: RecordOf<"reply">;
  /** What the request's context had to fit. Null where that is not known. */
  readonly window?: number | null;
  readonly memoryFault?: string | undefined;
  /** How many attempts at the request were discarded. */
  readonly discarded?: number | undefined;
}

/** The columns that measure a request against its window. They are null while that is not known. */
export function windowColumnsOf({
  request,
  window,
}: Pick<Exchange, "request" | "window">): Record<"context_limit" | "fill" | "saturation", number | null> {
  if (!window) return { context_limit: null, fill: null, saturation: null };
  return {
    context_limit: window,
    fill: request.contextTokens / window,
    saturation: request.historyTokens / window,
  };
}

/** Where and when a record happened, as the columns of that name. */
export interface Place {
  readonly seat: string;
  readonly line: number;
  readonly turn: number;
  readonly day: number;
  readonly time: Time;
}

/** What a fork inherits that its tables need. */
export interface Inheritance {
  readonly turns: ReadonlyArray<RecordOf<"turn">>;
  readonly findings: ReadonlyArray<RecordOf<"finding">>;
}

export const NO_INHERITANCE: Inheritance = { turns: [], findings: [] };

/** What is known at one line of a journal, kept once for all tables. It advances before they read. */
export class Cursor {
  readonly tally: Tally;
  #line = 0;
  /** Without replies and marks, whose places depend on the wall clock. */
  #place = 0;
  #turn: number;
  /** Of the context that the next request is made from. */
  #memoryFault: string | undefined;
  #exchange: Exchange | undefined;
  // A reply is journaled on arrival, and other seats' turns may come before its own.
  readonly #awaitingTurn = new Map<number, { -readonly [Key in keyof Exchange]?: Exchange[Key] }>();

  readonly #review: Review | undefined;
  readonly #observations: Array<RecordOf<"finding" | "watch">> = [];

  readonly #windows = new ContextWindows();
  readonly #inheritance: Inheritance;

  constructor(runId: string, header: Header, review: Review | undefined, inheritance = NO_INHERITANCE) {
    this.#inheritance = inheritance;
    this.#review = review;
    this.tally = new Tally(runId, header);
    this.#turn = header.parent?.turn ?? 0;
  }

  /** Of the turn in progress. */
  get exchange(): Exchange {
    return this.#exchange as Exchange;
  }

  /** What detectors made of the run: a later review if it covers the whole journal, or else as it played. Ask at the end. */
  get observed(): {
    readonly records: Review["observations"];
    readonly inherited: Inheritance;
    readonly meltdown: Meltdown;
  } {
    const review = this.#review?.lines === this.#line ? this.#review : undefined;
    return {
      records: review?.observations ?? this.#observations,
      inherited: { ...this.#inheritance, findings: review?.inherited ?? this.#inheritance.findings },
      meltdown: { ...this.tally.config.meltdown, ...review?.meltdown },
    };
  }

  placeOf({ seat, time }: { readonly seat: string; readonly time: Time }): Place {
    return { seat, line: this.#place, turn: this.#turn, day: dayOf(time), time };
  }

  advance({ number, record }: JournalLine): void {
    this.#line = number;
    if (!("wall" in record)) this.#place++;
    this.tally.add(record);
    this.#windows.see(record);
    if (record.type === "finding" || record.type === "watch") this.#observations.push(record);
    if (record.type === "context") this.#memoryFault = record.fault;
    if (record.type === "request") {
      this.#awaitingTurn.set(record.id, {
        request: record,
        window: this.#windows.of(record),
        memoryFault: this.#memoryFault,
      });
      this.#memoryFault = undefined;
    }
    if (record.type === "reply" || record.type === "discarded") {
      const awaiting = this.#awaitingTurn.get(record.request) ?? {};
      if (record.type === "reply") awaiting.reply = record;
      else awaiting.discarded = (awaiting.discarded ?? 0) + 1;
    }
    if (record.type === "turn") this.#beginTurn(record);
  }

  #beginTurn(turn: RecordOf<"turn">): void {
    const { request, reply, ...others } = this.#awaitingTurn.get(turn.request) ?? {};
    if (!request || !reply) {
      const message = `Line ${this.#line} of the journal is a turn without its request and reply.`;
      throw new JournalError({ line: this.#line, message });
    }
    this.#awaitingTurn.delete(turn.request);
    this.#exchange = { request, reply, ...others };
    this.#turn = turn.turn;
  }
}
