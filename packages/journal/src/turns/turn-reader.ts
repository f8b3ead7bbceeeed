import * as Predicate from "effect/Predicate";
import { harnessOf, hasWorld, horizonOf, isOutside, MAIN, type RunConfig } from "../config.ts";
import { JournalError } from "../line.ts";
import type { Header, JournalRecord, RecordOf } from "../records.ts";
import { AgentState } from "./agent.ts";
import { SeatState } from "./seat.ts";
import type { AnsweredCall, Request, Turn } from "./turn.ts";

interface OfAgent {
  readonly seat: string;
  readonly agent: string;
}

/**
 * The one reader of turns. It joins each reply to its request and each result to its call, and follows every agent's
 * context and every seat's facts. Tables, detectors, the viewer, the judge, exports and outside players all give it
 * each record and then ask it what that record meant, so they cannot disagree. It needs no plugin.
 *
 * An outside player is a person or a program that plays a seat in place of a model that Longhaul calls. Each seat's
 * `outsidePlayer` follows what such a player may see, and is kept up to date whether or not the seat has one.
 *
 * For a fork, give it the ancestors' records first (`readLineage`). Without them it still joins the fork's own turns,
 * but does not know their contexts.
 */
export class TurnReader {
  readonly seats = new Map<string, SeatState>();
  /** The requests and questions that await an answer or, having a reply, await their turn. */
  readonly openRequests = new Map<number, Request>();
  /** The number of the latest turn of any seat. */
  lastTurn = 0;
  /** The last turn before the present agents took over. It is 0 if they have played from the start. */
  handoverTurn = 0;
  /** The request that the latest record made, answered or was an attempt at, if any. */
  request: Request | undefined;
  /** The call whose result the latest record is, if it is one. */
  answeredCall: AnsweredCall | undefined;
  private config: RunConfig | undefined;
  private header: Header | undefined;

  /** A run that is being played has no header among its records, and gives its configuration instead. */
  constructor(config?: RunConfig) {
    this.config = config;
  }

  get hasWorld(): boolean {
    return this.config === undefined || hasWorld(this.config);
  }

  get lastDay(): number | undefined {
    return this.config && horizonOf(this.config);
  }

  /** A fork that is being played gives its configuration here, as a stored one does in its header. */
  enterFork(config: RunConfig, isHandover = false): void {
    this.config = config;
    if (isHandover) this.handoverTurn = this.lastTurn;
  }

  seat(name: string): SeatState {
    let seat = this.seats.get(name);
    if (!seat) this.seats.set(name, (seat = new SeatState(name, this)));
    return seat;
  }

  agentOf({ seat, agent }: OfAgent): AgentState {
    const state = this.seat(seat).agents.get(agent);
    if (state) return state;
    throw new JournalError({
      message: `The journal has a record of the agent "${agent}" before that agent begins.`,
    });
  }

  /** The turn that a `turn` record, which has just been read, begins. */
  turnOf(record: RecordOf<"turn">): Turn {
    return this.agentOf(record).latestTurn as Turn;
  }

  read(record: JournalRecord): void {
    this.request = undefined;
    this.answeredCall = undefined;
    // What detectors make of a run is derived from the other records, and must not feed back into them.
    if (record.type === "finding" || record.type === "watch") return;
    if ("seat" in record && "time" in record) {
      const seat = this.seat(record.seat);
      seat.now = Math.max(seat.now, record.time);
    }
    switch (record.type) {
      case "header":
        return this.readHeader(record);
      case "agent":
        return this.readAgent(record);
      case "context":
        return this.agentOf(record).addContextChoice(record);
      case "request":
      case "ask":
        return this.readRequest(record);
      case "reply":
      case "rejection":
      case "vectors":
      case "answer":
      case "discarded":
        return this.readAnswer(record);
      case "launched":
      case "proxied":
        this.request = this.openRequests.get(record.request);
        return;
      case "turn":
        return this.readTurn(record);
      case "message":
        this.answeredCall = this.seat(record.seat).addMessage(this.agentOf(record), record);
        return;
      case "call":
        this.answeredCall = this.seat(record.seat).addInnerCall(this.agentOf(record), record);
        return;
      case "event":
        return this.seat(record.seat).addEvent(record);
      case "facts":
        return this.seat(record.seat).addFacts(record.changed);
      case "finished":
        for (const [name, score] of Object.entries(record.scores))
          this.seat(name).ending = { reason: record.reasons?.[name] ?? record.reason, score };
        return;
      default:
    }
  }

  private readHeader(header: Header): void {
    this.header = header;
    this.lastTurn = header.parent?.turn ?? 0;
    this.enterFork(header.config, header.parent?.isHandover);
  }

  private readAgent(record: RecordOf<"agent">): void {
    const { agents } = this.seat(record.seat);
    // An agent's profile is its latest `agent` record, which has its model, briefing and tools.
    const profile = this.isUnboundedInFormat1(record.seat) ? { ownWindow: null, ...record } : record;
    const earlier = record.continues ? agents.get(record.agent) : undefined;
    if (earlier) earlier.continueInFork(profile);
    else agents.set(record.agent, new AgentState(profile));
  }

  /** Format 1 does not say which strategies have no budget, and `full` was the only such one built in. */
  private isUnboundedInFormat1(seat: string): boolean {
    if (this.header?.format !== 1) return false;
    const { seats, memory } = this.header.config;
    const own: unknown = seats?.find(({ name }) => name === seat)?.memory;
    return ((Predicate.isObject(own) ? own.name : own) ?? memory.name) === "full";
  }

  private readRequest(record: RecordOf<"request" | "ask">): void {
    const seat = this.seat(record.seat);
    if (record.type === "request") {
      const harness = record.agent === MAIN && this.config && harnessOf(this.config, record.seat);
      seat.addRequest(this.agentOf(record), record, Boolean(harness));
    }
    this.request = { record, model: this.modelAskedIn(record), discarded: 0 };
    this.openRequests.set(record.id, this.request);
    seat.outsidePlayer.addRequest(this.request);
  }

  private modelAskedIn(record: RecordOf<"request" | "ask">): string | undefined {
    if (record.type === "request") return this.agentOf(record).profile.model;
    const { question } = record;
    if (question.to === "model") return question.model ?? this.config?.model;
    return question.to === "embedder" ? this.config?.embeddings?.model : undefined;
  }

  private readAnswer(record: RecordOf<"reply" | "rejection" | "vectors" | "answer" | "discarded">): void {
    const request = this.openRequests.get(record.request);
    this.request = request;
    if (!request) return;
    if (record.type === "discarded") {
      request.discarded++;
      return;
    }
    const asked = request.record;
    if (record.type === "reply") {
      request.reply = record;
      this.seat(asked.seat).outsidePlayer.addReply(request);
      // A reply is journaled when it arrives, and other seats' turns may come before its own.
      if (asked.type === "request") return;
    }
    if (record.type === "rejection" && record.isOverflow && asked.type === "request")
      this.agentOf(asked).addOverflow(asked);
    this.openRequests.delete(record.request);
  }

  private readTurn(record: RecordOf<"turn">): void {
    const { record: request, reply, discarded = 0 } = this.openRequests.get(record.request) ?? {};
    if (request?.type !== "request" || !reply)
      throw new JournalError({
        message: `Turn ${record.turn} of the journal is without its request and reply.`,
      });
    this.openRequests.delete(record.request);
    const [seat, agent] = [this.seat(record.seat), this.agentOf(record)];
    const isContextKnown = reply.harness
      ? reply.harness.context !== undefined
      : this.header?.imported === undefined && !isOutside(agent.profile.model);
    agent.addTurn({ record, request, reply, discarded, isContextKnown });
    seat.outsidePlayer.addTurn(record);
    seat.turn = record.turn;
    this.lastTurn = record.turn;
  }
}
