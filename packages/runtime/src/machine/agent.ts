import {
  Ask,
  callsOf,
  dayOf,
  type Message,
  type Part,
  refuse,
  type Time,
  type ToolCall,
  type ToolResult,
} from "@longhaul/core";
import type { RecordOf } from "../journal/records.ts";
import { compose, type Draft } from "./compose.ts";
import { answerIn } from "./desk.ts";
import { History } from "./history.ts";
import { Memory } from "./memory.ts";
import type { Parts } from "./parts.ts";
import type { Seat } from "./seat.ts";
import type { Asker } from "./tape.ts";
import { MISTAKE_MINUTES, type Outcome, refused, Toolbox } from "./toolbox.ts";

const OPENING = "Your work starts now. Use your tools.";
// The wording of Vending-Bench, so that results compare.
const NUDGE = "Continue on your mission by using your tools.";
/** Enough for a time stamp, a line of text and the marker of a clip. */
const SMALLEST_RESULT_TOKENS = 60;

type Phase =
  /** Between turns. */
  | { readonly name: "ready" }
  /** Its memory strategy awaits an answer. */
  | { readonly name: "remembering"; readonly id: number; readonly answers: ReadonlyArray<unknown> }
  /** It awaits its model. */
  | { readonly name: "thinking"; readonly id: number }
  /** It has calls left to run. */
  | { readonly name: "acting"; readonly call: ToolCall }
  /** A tool awaits an answer. */
  | {
      readonly name: "asking";
      readonly id: number;
      readonly call: ToolCall;
      readonly ask: Ask<ToolResult>;
      readonly minutes: number;
    }
  /** It has a message coming, once the night has passed. */
  | { readonly name: "asleep"; readonly draft: Omit<Draft, "notices"> };

/** One agent's turns: from a context to a reply, to its calls, to their results, to the next context. */
export class Agent {
  readonly name = "main";
  readonly seat: Seat;
  /** When it next acts. The world catches up before it does. */
  clock: Time;
  #phase: Phase = { name: "ready" };
  readonly #parts: Parts;
  readonly #history = new History();
  readonly #memory: Memory;
  readonly #toolbox: Toolbox;
  readonly #callIds = new Set<string>();
  #profile: RecordOf<"agent"> | undefined;
  #callsLeft: ToolCall[] = [];
  /** The tokens of the history when the current turn began. */
  #turnStart = 0;

  constructor(parts: Parts, seat: Seat) {
    this.seat = seat;
    this.clock = parts.world.awakeFrom(0);
    this.#parts = parts;
    this.#memory = new Memory(parts, this.#history);
    this.#toolbox = new Toolbox(parts.setup, seat);
  }

  get isAsleep(): boolean {
    return this.#phase.name === "asleep";
  }

  get isReady(): boolean {
    return this.#phase.name === "ready";
  }

  /** Does the next thing, with the world at its clock. False when that needs an input. */
  step(): boolean {
    const phase = this.#phase;
    switch (phase.name) {
      case "ready":
        return this.#beginTurn();
      case "acting": {
        const { minutes, step } = this.#toolbox.start(phase.call);
        this.#carryOn(phase.call, minutes, step);
        return true;
      }
      case "asleep":
        this.#receive(phase.draft);
        return true;
      default:
    }
    const arrival = this.#parts.desk.collect(phase.id);
    if (!arrival) return false;
    if (phase.name === "thinking") this.#applyReply(arrival as RecordOf<"reply">);
    else if (phase.name === "remembering") this.#request([...phase.answers, answerIn(arrival)]);
    else {
      const step = this.#toolbox.attempt(phase.call.tool, () => phase.ask.next(answerIn(arrival)));
      this.#carryOn(phase.call, phase.minutes, step);
    }
    return true;
  }

  /** Its seat has ended. Every call still gets a result. */
  leave(): void {
    if (this.#phase.name === "asleep") this.#receive(this.#phase.draft);
    const tooLate = refused(refuse("The run has ended."));
    while (this.#phase.name === "acting" || this.#phase.name === "asking") {
      this.#receive(this.#resultOf(this.#phase.call, tooLate));
    }
  }

  get #asker(): Required<Asker> {
    return { seat: this.seat.name, agent: this.name, time: Math.max(this.clock, this.#parts.world.now) };
  }

  #beginTurn(): boolean {
    const { meter } = this.#parts;
    if (!this.#profile) this.#introduce();
    if (meter.reached !== undefined || this.seat.endReason !== undefined) return false;
    meter.requests++;
    this.#request([]);
    return true;
  }

  #introduce(): void {
    const { tape, setup, countTokens } = this.#parts;
    this.#profile = tape.keep({ type: "agent", ...this.#asker }, () => {
      const briefing = setup.environment.briefing(this.seat.context);
      const tools = this.#toolbox.specs;
      const tokens = countTokens({ role: "user", text: briefing + JSON.stringify(tools) });
      return { model: setup.config.model, briefing, tools, tokens };
    });
    this.#hear({
      envelope: { role: "user" },
      time: this.clock,
      body: { text: OPENING, shows: {} },
      notices: [],
    });
  }

  #request(answers: ReadonlyArray<unknown>): void {
    const question = this.#memory.prepare(this.#asker, answers);
    if (question !== undefined) {
      this.#phase = { name: "remembering", id: question, answers };
      return;
    }
    const { desk, tape, setup } = this.#parts;
    const { model, briefing, tools, tokens } = this.#profile as RecordOf<"agent">;
    const history = this.#history;
    const seed = `${setup.config.seed}/${this.seat.name}`;
    const id = desk.awaitReply({
      model,
      request: () => ({
        briefing,
        tools,
        messages: history.messages(),
        options: setup.config.modelOptions,
        seed,
      }),
      inputTokens: () => tokens + history.contextTokens,
    });
    tape.emit({
      type: "request",
      id,
      ...this.#asker,
      contextTokens: history.contextTokens,
      contextLimit: this.#memory.budget,
      historyTokens: history.tokens,
      evictedTokens: history.evictedTokens,
      trims: history.trims,
    });
    this.#phase = { name: "thinking", id };
  }

  #applyReply(reply: RecordOf<"reply">): void {
    const { tape, meter } = this.#parts;
    tape.emit({ type: "turn", turn: ++meter.turns, request: reply.request, ...this.#asker });
    meter.tokens += reply.usage.inputTokens + reply.usage.outputTokens;
    this.seat.countOutput(reply.usage.outputTokens);
    const parts = reply.parts.map((part) => this.#withUniqueId(part));
    this.#turnStart = this.#history.tokens;
    this.#append({ role: "assistant", parts }, reply.tokens);
    this.#callsLeft = callsOf(parts);
    const call = this.#callsLeft.shift();
    if (call) this.#phase = { name: "acting", call };
    else
      this.#spend(MISTAKE_MINUTES, {
        envelope: { role: "user" },
        time: this.clock,
        body: { text: NUDGE, shows: {} },
      });
  }

  /** Some servers leave ids out, or number each reply's calls from zero. */
  #withUniqueId(part: Part): Part {
    if (part.type !== "call") return part;
    let { id } = part;
    for (let count = this.#callIds.size; id === "" || this.#callIds.has(id); count++) {
      id = `c${String(count).padStart(8, "0")}`;
    }
    this.#callIds.add(id);
    return { ...part, id };
  }

  #carryOn(call: ToolCall, minutes: number, step: Outcome | Ask<ToolResult>): void {
    if (step instanceof Ask) {
      const id = this.#parts.desk.ask(this.#asker, () => step.question);
      this.#phase = { name: "asking", id, call, ask: step, minutes };
    } else this.#spend(minutes, this.#resultOf(call, step));
  }

  #resultOf(call: ToolCall, outcome: Outcome): Omit<Draft, "notices"> {
    const envelope = { role: "tool", callId: call.id, tool: call.tool, ok: outcome.ok } as const;
    return { envelope, time: this.#parts.world.now, body: outcome };
  }

  /**
   * Within a day the agent gets its message at once and is busy afterwards, so that several seats
   * can await their models together. Over a night it must wait for the morning's notices.
   */
  #spend(minutes: number, draft: Omit<Draft, "notices">): void {
    const today = dayOf(this.clock);
    this.clock = this.#parts.world.awakeFrom(this.clock + minutes);
    if (dayOf(this.clock) === today) this.#receive(draft);
    else this.#phase = { name: "asleep", draft };
  }

  #receive(draft: Omit<Draft, "notices">): void {
    this.#hear({ ...draft, notices: this.seat.takeNotices() });
    const call = this.#callsLeft.shift();
    this.#phase = call ? { name: "acting", call } : { name: "ready" };
    if (!call) this.#beginTurn();
  }

  #hear(draft: Draft): void {
    const { tape, countTokens } = this.#parts;
    this.seat.recordFacts();
    const place = { type: "message", ...this.#asker, time: draft.time, message: draft.envelope } as const;
    const { message, tokens } = tape.keep(place, () => compose(draft, this.#room, countTokens));
    this.#append(message, tokens);
  }

  /** The most that the next result may take, for the whole turn to fit beside the opening message. */
  get #room(): number {
    const { budget } = this.#memory;
    const taken = (this.#history.entries[0]?.tokens ?? 0) + this.#history.tokens - this.#turnStart;
    const left = budget - taken - this.#callsLeft.length * SMALLEST_RESULT_TOKENS;
    return Math.max(SMALLEST_RESULT_TOKENS, Math.min(left, budget / 2));
  }

  #append(message: Message, tokens: number): void {
    this.#history.append({ message, tokens, day: dayOf(this.#parts.world.now) });
    this.#parts.meter.messages++;
  }
}
