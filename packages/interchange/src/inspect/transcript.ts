import { dayOf, textOf } from "@longhaul/core";
import {
  type AgentState,
  billOf,
  type Header,
  hasAddedText,
  type JournalLine,
  lapsesOf,
  MAIN,
  type RecordOf,
  type RunFolder,
  type RunSummary,
  RunTally,
  readReview,
  type Turn,
  TurnReader,
} from "@longhaul/journal";
import { readWithAncestors } from "../runs-to-export.ts";
import { addCounts, type Counts, countsOf, type Fields, stopReasonOf } from "./dialect.ts";
import { SeatEvents, type WallTime } from "./seat-events.ts";
import { type MessageRange, poolOf, Thread } from "./thread.ts";

/** A run with all that it inherits, as the parts of one of Inspect's samples. */
export interface Transcript {
  readonly summary: RunSummary;
  /** The whole history of the first seat's main agent. */
  readonly messages: ReadonlyArray<Fields>;
  readonly events: ReadonlyArray<Fields>;
  /** What the events' `input_refs` point into. */
  readonly pool: ReadonlyArray<Fields>;
  /** The usage of each model, without what a fork inherits. */
  readonly usage: ReadonlyMap<string, Counts>;
  readonly end: WallTime;
}

/** Throws a `JournalError` if the run or an ancestor is damaged or missing. */
export async function transcriptOf(folder: RunFolder): Promise<Transcript> {
  let builder: TranscriptBuilder | undefined;
  await readWithAncestors(folder, (line) =>
    (builder ??= new TranscriptBuilder(folder, line.record as Header)).read(line),
  );
  return (builder as TranscriptBuilder).finish();
}

class TranscriptBuilder {
  readonly #folder: RunFolder;
  readonly #reader = new TurnReader();
  readonly #seats = new Map<string, SeatEvents>();
  readonly #threads = new Map<AgentState, Thread>();
  /** The next four are those of the journal that is being read, which is an ancestor's until the last header. */
  readonly #usage = new Map<string, Counts>();
  readonly #findings: Array<RecordOf<"finding">> = [];
  #tally: RunTally;
  #lines = 0;
  #now: WallTime;

  constructor(folder: RunFolder, oldestHeader: Header) {
    this.#folder = folder;
    this.#tally = new RunTally(folder.id, oldestHeader);
    this.#now = { timestamp: oldestHeader.wall.at, working_start: 0 };
  }

  read({ record, number }: JournalLine): void {
    if (record.type === "header" && record.parent) this.#enterFork(record);
    this.#lines = number;
    this.#tally.add(record);
    this.#reader.read(record);
    const bill = billOf(record);
    if (bill) this.#addUsage(countsOf(bill.usage, bill.costUsd));
    switch (record.type) {
      case "agent":
        return this.#threadOf(record).setProfile(record);
      case "message":
        return this.#addMessage(record);
      case "call": {
        const { via, arguments: args, message } = record;
        const data = { tool: message.tool, arguments: args, ok: message.ok, result: message.text };
        return this.#eventsOf(record.seat).add({ event: "info", source: via, data });
      }
      case "context":
        return this.#addChoice(record);
      case "request":
        this.#threadOf(record).tokens = record.contextTokens;
        return;
      case "turn":
        return this.#addTurn(this.#reader.turnOf(record));
      case "finding":
        return void this.#findings.push(record);
      case "intervention": {
        const { guard, action, text, tool } = record;
        return this.#eventsOf(record.seat).add({
          event: "info",
          source: "guard",
          data: { guard, action, tool, text },
        });
      }
      default:
    }
  }

  finish(): Transcript {
    const review = readReview(this.#folder, this.#lines);
    this.#addFindings(review?.observations.filter((record) => record.type === "finding") ?? this.#findings);
    const { summary, config } = this.#tally;
    const seat = config.seats?.[0]?.name ?? [...this.#seats.keys()][0] ?? MAIN;
    const agent = this.#reader.seat(seat).agents.get(MAIN);
    const main = agent && this.#threads.get(agent);
    const { messages: pool, refsOf } = poolOf([...this.#threads.values()]);
    const events = [...this.#seats.values()].flatMap((each) => each.close());
    for (const event of events)
      if (event.input_refs) event.input_refs = refsOf(event.input_refs as MessageRange[]);
    const briefing = main?.briefing.flatMap(({ list, from, to }) => list.slice(from, to)) ?? [];
    const messages = [...briefing, ...(main?.history ?? [])];
    return { summary, messages, events, pool, usage: this.#usage, end: this.#now };
  }

  #enterFork(header: Header): void {
    this.#addFindings(this.#findings.splice(0));
    this.#tally = new RunTally(this.#folder.id, header);
    this.#usage.clear();
    const { id: parent, turn } = header.parent ?? {};
    for (const events of this.#seats.values())
      events.add({ event: "info", source: "fork", data: { parent, turn } });
  }

  #addMessage(record: RecordOf<"message">): void {
    const [thread, events] = [this.#threadOf(record), this.#eventsOf(record.seat)];
    const { message, tokens } = record;
    events.enter(record);
    const entry = thread.append(message, tokens);
    const call = this.#reader.answeredCall;
    if (!call || message.role !== "tool") return;
    const { id, function: tool, arguments: args } = thread.identifyCall(call.index, message.callId);
    const outcome = { result: entry.content, error: entry.error, message_id: entry.id };
    events.add({ event: "tool", id, function: tool, arguments: args, ...outcome }, this.#reader.lastTurn);
  }

  #addChoice(record: RecordOf<"context">): void {
    const [thread, events] = [this.#threadOf(record), this.#eventsOf(record.seat)];
    const tokens = { tokens_before: thread.tokens, tokens_after: record.tokens };
    thread.tokens = record.tokens;
    if (record.extends) return;
    events.enter(record);
    const type = record.parts.some((part) => "role" in part) ? "edit" : "trim";
    events.add({ event: "compaction", type, source: "longhaul", ...tokens });
  }

  #addUsage(counts: Counts): void {
    addCounts(this.#usage, this.#reader.request?.model ?? this.#tally.config.model, counts);
  }

  #addTurn(played: Turn): void {
    const { record, model, reply, calls } = played;
    const { parts, wall, tokens, usage, costUsd, servedModel, finishReason } = reply;
    const [thread, events] = [this.#threadOf(record), this.#eventsOf(record.seat)];
    const message = thread.append({ role: "assistant", parts }, tokens);
    const seconds = (wall.ms ?? 0) / 1000;
    const completed = new Date(Date.parse(wall.at) + (wall.ms ?? 0)).toJSON();
    this.#now = { ...this.#now, timestamp: wall.at };
    events.enter(record);
    if (played.trimmedByHarnessFrom !== undefined) {
      const sizes = {
        tokens_before: played.trimmedByHarnessFrom,
        tokens_after: played.request.contextTokens,
      };
      events.add({
        event: "compaction",
        type: hasAddedText(played.context) ? "edit" : "trim",
        source: "harness",
        ...sizes,
      });
    }
    const output = {
      model: servedModel ?? model,
      choices: [{ message, stop_reason: stopReasonOf(finishReason, calls.length > 0) }],
      completion: textOf(parts),
      usage: countsOf(usage, costUsd),
    };
    const request = {
      input: [],
      input_refs: thread.inputOf(played),
      tools: thread.takeNewTools(),
      tool_choice: "auto",
      config: {},
    };
    const { turn, seat, agent, time } = record;
    const metadata = { turn, day: dayOf(time), seat, agent };
    events.add(
      { event: "model", model, ...request, output, completed, working_time: seconds, metadata },
      turn,
    );
    this.#now = { timestamp: completed, working_start: this.#now.working_start + seconds };
  }

  /** Findings are placed at a journal's end, since only then is it known whether a later review stands in for them. */
  #addFindings(findings: ReadonlyArray<RecordOf<"finding">>): void {
    for (const { first, telling, reports } of lapsesOf(findings)) {
      const [{ seat, kind, turn, time }, { label, evidence, basis }] = [first, telling];
      const data = { kind, label, evidence, basis, repeats: reports.length, turn, day: dayOf(time) };
      this.#eventsOf(seat).insert({ event: "info", source: "finding", data }, turn);
    }
  }

  #threadOf(record: { readonly seat: string; readonly agent: string }): Thread {
    const agent = this.#reader.agentOf(record);
    const thread = this.#threads.get(agent) ?? new Thread(`a${this.#threads.size}`);
    this.#threads.set(agent, thread);
    return thread;
  }

  #eventsOf(seat: string): SeatEvents {
    const hasRivals = this.#tally.config.seats !== undefined;
    const events = this.#seats.get(seat) ?? new SeatEvents(seat, hasRivals, () => this.#now);
    this.#seats.set(seat, events);
    return events;
  }
}
