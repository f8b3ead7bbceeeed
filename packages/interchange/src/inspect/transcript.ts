import { isDeepStrictEqual } from "node:util";
import { Cursor } from "@longhaul/analysis";
import { BadInput, callsOf, dayOf, textOf } from "@longhaul/core";
import {
  JournalError,
  type JournalLine,
  MAIN,
  type RecordOf,
  type RunFolder,
  type RunSummary,
  readHeader,
  readLineage,
} from "@longhaul/journal";
import { readReview } from "@longhaul/runtime";
import { addCounts, type Counts, countsOf, type Fields, stopReasonOf } from "./dialect.ts";
import { Lane, type Moment } from "./lane.ts";
import { poolOf, type Stretch, Thread } from "./thread.ts";

/** A run with all that it inherits, as the parts of one of Inspect's samples. */
export interface Transcript {
  readonly summary: RunSummary;
  /** The whole history of the first seat's main agent. */
  readonly messages: ReadonlyArray<Fields>;
  readonly events: ReadonlyArray<Fields>;
  /** What the events' `input_refs` point into. */
  readonly pool: ReadonlyArray<Fields>;
  /** By model, without what a fork inherits. */
  readonly usage: ReadonlyMap<string, Counts>;
  readonly end: Moment;
}

interface OfAgent {
  readonly seat: string;
  readonly agent: string;
}

/** Throws a `JournalError` if the run or an ancestor is damaged or missing. */
export async function transcriptOf(folder: RunFolder): Promise<Transcript> {
  const own = await readHeader(folder);
  let transcriber: Transcriber | undefined;
  try {
    for await (const lines of readLineage(folder)) {
      for (const line of lines) {
        const { record } = line;
        if (record.type === "header") {
          const cursor = new Cursor(
            folder.id,
            record,
            isDeepStrictEqual(record, own) ? readReview(folder) : undefined,
          );
          if (transcriber) transcriber.fork(cursor);
          else transcriber = new Transcriber(cursor);
        }
        transcriber?.read(line);
      }
    }
  } catch (cause) {
    throw cause instanceof BadInput
      ? new JournalError({ message: `Its parent is missing. ${cause.message}` })
      : cause;
  }
  return (transcriber as Transcriber).finish();
}

class Transcriber {
  readonly #lanes = new Map<string, Lane>();
  readonly #threads: Thread[] = [];
  /** By seat and agent. */
  readonly #current = new Map<string, Thread>();
  /** Who is asked in each request that is still unanswered. */
  readonly #asked = new Map<number, string>();
  readonly #usage = new Map<string, Counts>();
  #cursor: Cursor;
  #now: Moment;

  constructor(cursor: Cursor) {
    this.#cursor = cursor;
    this.#now = { timestamp: cursor.tally.header.wall.at, working_start: 0 };
  }

  /** Goes on in the journal of a fork. */
  fork(cursor: Cursor): void {
    this.#addFindings();
    this.#cursor = cursor;
    this.#usage.clear();
    const { id: parent, turn } = cursor.tally.header.parent ?? {};
    for (const lane of this.#lanes.values())
      lane.add({ event: "info", source: "fork", data: { parent, turn } });
  }

  read(line: JournalLine): void {
    this.#cursor.advance(line);
    const { record } = line;
    switch (record.type) {
      case "agent":
        return this.#threadOf(record, !record.continues).brief(record);
      case "message":
        return this.#hear(record);
      case "context":
        return this.#choose(record);
      case "request":
        this.#asked.set(record.id, this.#threadOf(record).model);
        return this.#threadOf(record).request(record);
      case "ask":
        return this.#ask(record);
      case "reply":
        return this.#spend(record.request, countsOf(record.usage, record.costUsd));
      case "discarded":
        return addCounts(
          this.#usage,
          this.#modelAsked(record.request),
          countsOf(record.usage, record.costUsd),
        );
      case "vectors":
        return this.#spend(record.request, countsOf({ ...record, outputTokens: 0 }, record.costUsd));
      case "turn":
        return this.#takeTurn(record);
      case "intervention": {
        const { guard, action, text, tool } = record;
        return this.#laneOf(record.seat).add({
          event: "info",
          source: "guard",
          data: { guard, action, tool, text },
        });
      }
      default:
    }
  }

  finish(): Transcript {
    this.#addFindings();
    const { summary, config } = this.#cursor.tally;
    const seat = config.seats?.[0]?.name ?? [...this.#lanes.keys()][0];
    const main = this.#current.get(`${seat}/${MAIN}`);
    const { messages: pool, refsOf } = poolOf(this.#threads);
    const events = [...this.#lanes.values()].flatMap((lane) => lane.close());
    for (const event of events)
      if (event.input_refs) event.input_refs = refsOf(event.input_refs as Stretch[]);
    const briefing = main?.briefing.flatMap(({ shelf, from, to }) => shelf.slice(from, to)) ?? [];
    const messages = [...briefing, ...(main?.history ?? [])];
    return { summary, messages, events, pool, usage: this.#usage, end: this.#now };
  }

  #hear(record: RecordOf<"message">): void {
    const lane = this.#laneOf(record.seat);
    lane.enter(record);
    const { entry, call } = this.#threadOf(record).append(record.message, record.tokens);
    if (!call) return;
    const { id, function: tool, arguments: args } = call;
    const outcome = { result: entry.content, error: entry.error, message_id: entry.id };
    const event = { event: "tool", id, function: tool, arguments: args, ...outcome };
    lane.add(event, this.#cursor.placeOf(record).turn);
  }

  #choose(record: RecordOf<"context">): void {
    const [thread, lane] = [this.#threadOf(record), this.#laneOf(record.seat)];
    const tokens = { tokens_before: thread.tokens, tokens_after: record.tokens };
    thread.choose(record);
    if (record.extends) return;
    lane.enter(record);
    const type = record.parts.some((part) => "role" in part) ? "edit" : "trim";
    lane.add({ event: "compaction", type, source: "longhaul", ...tokens });
  }

  #ask({ id, seat, agent = MAIN, question }: RecordOf<"ask">): void {
    const own = this.#current.get(`${seat}/${agent}`)?.model;
    const { model, embeddings } = this.#cursor.tally.config;
    if (question.to === "model") this.#asked.set(id, question.model ?? own ?? model);
    if (question.to === "embedder" && embeddings) this.#asked.set(id, embeddings.model);
  }

  #spend(request: number, counts: Counts): void {
    addCounts(this.#usage, this.#modelAsked(request), counts);
    this.#asked.delete(request);
  }

  #modelAsked(request: number): string {
    return this.#asked.get(request) ?? this.#cursor.tally.config.model;
  }

  #takeTurn(record: RecordOf<"turn">): void {
    const { parts, wall, tokens, usage, costUsd, servedModel, finishReason } = this.#cursor.exchange.reply;
    const [thread, lane] = [this.#threadOf(record), this.#laneOf(record.seat)];
    const { model, input } = thread;
    const { entry: message } = thread.append({ role: "assistant", parts }, tokens);
    const seconds = (wall.ms ?? 0) / 1000;
    const completed = new Date(Date.parse(wall.at) + (wall.ms ?? 0)).toJSON();
    this.#now = { ...this.#now, timestamp: wall.at };
    lane.enter(record);
    const output = {
      model: servedModel ?? model,
      choices: [{ message, stop_reason: stopReasonOf(finishReason, callsOf(parts).length > 0) }],
      completion: textOf(parts),
      usage: countsOf(usage, costUsd),
    };
    const request = {
      input: [],
      input_refs: input,
      tools: thread.takeNewTools(),
      tool_choice: "auto",
      config: {},
    };
    const { turn, seat, agent, time } = record;
    const metadata = { turn, day: dayOf(time), seat, agent };
    lane.add({ event: "model", model, ...request, output, completed, working_time: seconds, metadata }, turn);
    this.#now = { timestamp: completed, working_start: this.#now.working_start + seconds };
  }

  /** Only at a journal's end is it known whether a later review stands in for them. */
  #addFindings(): void {
    for (const record of this.#cursor.observed.records) {
      if (record.type !== "finding") continue;
      const { seat, kind, label, evidence, turn, time } = record;
      const data = { kind, label, evidence, turn, day: dayOf(time) };
      this.#laneOf(seat).insert({ event: "info", source: "finding", data }, turn);
    }
  }

  #threadOf({ seat, agent }: OfAgent, isFresh = false): Thread {
    const key = `${seat}/${agent}`;
    const known = isFresh ? undefined : this.#current.get(key);
    if (known) return known;
    const thread = new Thread(`a${this.#threads.length}`);
    this.#threads.push(thread);
    this.#current.set(key, thread);
    return thread;
  }

  #laneOf(seat: string): Lane {
    const hasRivals = this.#cursor.tally.config.seats !== undefined;
    const lane = this.#lanes.get(seat) ?? new Lane(seat, hasRivals, () => this.#now);
    this.#lanes.set(seat, lane);
    return lane;
  }
}
