import {
  type CallSeen,
  callsOf,
  dayOf,
  type Facts,
  type Part,
  type Scene,
  type Time,
  type ToolCall,
  type View,
} from "@longhaul/core";
import type { JournalRecord, RecordOf } from "@longhaul/journal";
import { Sight } from "./sight.ts";

export type SeatRecord = Extract<JournalRecord, { readonly seat: string }>;

interface Follower {
  readonly sight: Sight;
  kinds: ReadonlyMap<string, CallSeen["kind"]>;
  unanswered: ToolCall[];
}

const TIME_STAMP = /^\[Day \d+, \d\d:\d\d\]\n/;

/** The truth about one seat and what its agents have seen of it, folded from its records. Needs no plugin. */
export class SeatScene implements Scene {
  readonly seat: string;
  readonly hasWorld: boolean;
  readonly facts = new Map<string, Facts[string]>();
  turn = 0;
  now: Time = 0;
  readonly #agents = new Map<string, Follower>();
  /** The agent that made the latest request. */
  #sight = new Sight();
  /** What those facts that have changed since that request were then. */
  readonly #before = new Map<string, Facts[string]>();
  /** The keys that have ever been journaled, by their first part. */
  readonly #families = new Set<string>();
  #caused: string[] = [];
  readonly #all: ReadonlyArray<SeatScene>;

  /** It joins `all`, the scenes of its run. */
  constructor(seat: string, hasWorld: boolean, all: SeatScene[]) {
    this.#all = all;
    all.push(this);
    this.seat = seat;
    this.hasWorld = hasWorld;
  }

  get day(): number {
    return dayOf(this.now);
  }

  get rivals(): SeatScene[] {
    return this.#all.filter((scene) => scene !== this);
  }

  viewOf(fact: string): View {
    const truth = this.#before.has(fact) ? this.#before.get(fact) : (this.facts.get(fact) ?? null);
    return this.#sight.viewOf(fact, this.#families.has(familyOf(fact)) ? truth : undefined);
  }

  viewOfTurn(turn: number): View {
    return this.#sight.viewOfTurn(turn);
  }

  /** `reply` is that of a turn. Gives the call that the record answers, if it is a result. */
  see(record: SeatRecord, reply: ReadonlyArray<Part> = []): CallSeen | undefined {
    if ("time" in record) this.now = Math.max(this.now, record.time);
    switch (record.type) {
      case "event":
        if (record.tool !== undefined) this.#caused.push(record.kind);
        break;
      case "facts":
        this.#change(record.changed);
        break;
      case "agent": {
        const earlier = record.continues ? this.#agents.get(record.agent) : undefined;
        const kinds = new Map(record.tools.map(({ name, kind }) => [name, kind]));
        this.#agents.set(record.agent, { sight: new Sight(), unanswered: [], ...earlier, kinds });
        break;
      }
      case "context":
        this.#agents.get(record.agent)?.sight.choose(record);
        break;
      case "request":
        this.#sight = this.#agents.get(record.agent)?.sight ?? this.#sight;
        this.#sight.request(record);
        this.#before.clear();
        break;
      case "turn": {
        const agent = this.#agents.get(record.agent) as Follower;
        this.turn = record.turn;
        agent.sight.addTurn(record.turn);
        agent.unanswered = callsOf(reply);
        break;
      }
      case "message":
        return this.#hear(record);
      default:
    }
    return undefined;
  }

  #change(changed: Facts): void {
    for (const key in changed) {
      const value = changed[key] ?? null;
      if (!this.#before.has(key)) this.#before.set(key, this.facts.get(key) ?? null);
      if (!this.facts.has(key)) this.#families.add(familyOf(key));
      if (value === null) this.facts.delete(key);
      else this.facts.set(key, value);
    }
  }

  #hear({ agent: name, message, shows, fault }: RecordOf<"message">): CallSeen | undefined {
    const agent = this.#agents.get(name) as Follower;
    const call = message.role === "tool" ? agent.unanswered.shift() : undefined;
    const kind = call && agent.kinds.get(call.tool);
    agent.sight.addMessage(shows, kind === "memory-read" || kind === "delegation");
    if (!call || message.role !== "tool") return undefined;
    // A sub-agent has had its turns, and what follows is its parent's doing again.
    this.#sight = agent.sight;
    return {
      tool: call.tool,
      kind,
      arguments: call.arguments,
      ok: message.ok,
      result: message.text.replace(TIME_STAMP, ""),
      shows: shows ?? {},
      caused: this.#caused.splice(0),
      isSpoiled: fault === "failed" || fault === "stale",
    };
  }
}

function familyOf(fact: string): string {
  return fact.split(".", 1)[0] as string;
}
