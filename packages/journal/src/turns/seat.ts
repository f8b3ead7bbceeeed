import { dayOf, type Facts, type Minor, type Scene, type Time, type View } from "@longhaul/core";
import type { RecordOf } from "../records.ts";
import type { AgentState } from "./agent.ts";
import { OutsidePlayer } from "./outside-player.ts";
import type { AnsweredCall } from "./turn.ts";

/** What a seat needs to know of the run around it. */
interface RunState {
  readonly hasWorld: boolean;
  readonly lastDay: number | undefined;
  readonly handoverTurn: number;
  readonly seats: ReadonlyMap<string, SeatState>;
}

/** What the turn reader knows of one seat: the truth, and what its agents have seen of it. Detectors get it as their scene. */
export class SeatState implements Scene {
  readonly seat: string;
  readonly facts = new Map<string, Facts[string]>();
  readonly agents = new Map<string, AgentState>();
  readonly outsidePlayer = new OutsidePlayer(this.agents);
  turn = 0;
  now: Time = 0;
  /** Why the run finished for this seat, and the seat's score then. */
  ending: { readonly reason: string; readonly score: Minor } | undefined;
  private readonly run: RunState;
  /** The agent whose turn is being played. */
  private acting: AgentState | undefined;
  /** For each fact that has changed since the latest request, its value at that request. */
  private readonly factsAtRequest = new Map<string, Facts[string]>();
  /** The first parts of all the keys that have ever been journaled, such as `stock` for `stock.storage.cola`. */
  private readonly journaledPrefixes = new Set<string>();
  /** The kinds of the events that tools have caused since the latest result. */
  private readonly caused: string[] = [];

  constructor(seat: string, run: RunState) {
    this.seat = seat;
    this.run = run;
  }

  get hasWorld(): boolean {
    return this.run.hasWorld;
  }

  get lastDay(): number | undefined {
    return this.run.lastDay;
  }

  get handoverTurn(): number {
    return this.run.handoverTurn;
  }

  get day(): number {
    return dayOf(this.now);
  }

  get rivals(): SeatState[] {
    return [...this.run.seats.values()].filter((other) => other !== this);
  }

  /** Gives a fact's value at the latest request. It is undefined for one that is shown but never journaled. */
  truthOf(fact: string): Facts[string] | undefined {
    if (!this.journaledPrefixes.has(prefixOf(fact))) return undefined;
    return this.factsAtRequest.has(fact) ? this.factsAtRequest.get(fact) : (this.facts.get(fact) ?? null);
  }

  viewOf(fact: string): View {
    return this.acting?.visibility.viewOf(fact, this.truthOf(fact)) ?? "never-shown";
  }

  viewOfTurn(turn: number): View {
    return this.acting?.visibility.viewOfTurn(turn) ?? "never-shown";
  }

  addFacts(changed: Facts): void {
    for (const key in changed) {
      const value = changed[key] ?? null;
      if (!this.factsAtRequest.has(key)) this.factsAtRequest.set(key, this.facts.get(key) ?? null);
      if (!this.facts.has(key)) this.journaledPrefixes.add(prefixOf(key));
      if (value === null) this.facts.delete(key);
      else this.facts.set(key, value);
    }
  }

  addEvent({ kind, tool }: RecordOf<"event">): void {
    if (tool !== undefined) this.caused.push(kind);
  }

  addRequest(agent: AgentState, record: RecordOf<"request">, isToHarness: boolean): void {
    agent.addRequest(record, isToHarness);
    this.acting = agent;
    this.factsAtRequest.clear();
  }

  /** Gives the call that the message answers, if it is a result. */
  addMessage(agent: AgentState, record: RecordOf<"message">): AnsweredCall | undefined {
    this.outsidePlayer.addMessage(record);
    const call = agent.addMessage(record, this.caused);
    // After a sub-agent's report, what follows is its parent's doing again.
    if (call) this.acting = agent;
    return call;
  }

  addInnerCall(agent: AgentState, record: RecordOf<"call">): AnsweredCall {
    this.acting = agent;
    return agent.innerCallOf(record, this.caused);
  }
}

function prefixOf(fact: string): string {
  return fact.split(".", 1)[0] as string;
}
