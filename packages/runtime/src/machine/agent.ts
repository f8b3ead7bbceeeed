import {
  Ask,
  BadInput,
  CHECK_OPENING,
  Delegation,
  dayOf,
  invariant,
  ONE_CALL_RULE,
  refuse,
  type Task,
  type ToolCall,
  type ToolResult,
} from "@longhaul/core";
import type { RecordOf, RunConfig } from "@longhaul/journal";
import { runawayRefusal } from "../serving/runaway.ts";
import type { AgentSetup } from "../setup/agent-setup.ts";
import type { Recording } from "../stage.ts";
import { Assignment } from "./assignment.ts";
import type { Draft } from "./compose.ts";
import { Conversation } from "./conversation.ts";
import { type Collected, tokensIn } from "./desk.ts";
import { type Ruling, type Verdict } from "./oversight.ts";
import type { Parts } from "./parts.ts";
import type { Seat } from "./seat.ts";
import { MISTAKE_MINUTES, mistake, type Outcome, type Progress, refused, Toolbox } from "./toolbox.ts";

const OPENING = "Your work starts now. Use your tools.";
// The wording of Vending-Bench, so that results compare.
const NUDGE = "Continue on your mission by using your tools.";
const CUT_OFF = "Your reply was cut off at the output limit.";
const MALFORMED_CALL = "Your tool call was malformed, so nothing was carried out. Make it again.";
const NIGHT_PASSED = "The night passed while you worked, so you did not wait again.";
const NOTE = "A note from the person who oversees your work:";
const REJECTED = "A person has rejected this call.";
const STOPPED = "stopped";
export const TRANSCRIPT_ENDED = "transcript-ended";
const WOKEN = "Your wait ended early.";

type Unsent = Omit<Draft, "notices">;
type Pending = { readonly call: ToolCall } & Omit<Progress, "step">;

type Phase =
  /** Between turns. */
  | { readonly name: "ready" }
  /** Its memory strategy awaits an answer. */
  | { readonly name: "remembering"; readonly id: number; readonly answers: ReadonlyArray<unknown> }
  /** It awaits its model. */
  | { readonly name: "thinking"; readonly id: number }
  /** It has calls left to run. */
  | { readonly name: "acting"; readonly call: ToolCall; readonly isFirst: boolean }
  /** A tool awaits an answer. */
  | ({ readonly name: "asking"; readonly id: number; readonly ask: Ask<ToolResult> } & Pending)
  /** A tool awaits a sub-agent's report. */
  | ({ readonly name: "delegating"; readonly child: Agent; readonly delegation: Delegation } & Pending)
  /** A guard awaits a person, about its next turn or about a call. */
  | {
      readonly name: "consulting";
      readonly id: number;
      readonly call?: ToolCall;
      readonly next: (verdict: Verdict) => void;
    }
  /** It has a message coming, once the world has caught up. */
  | { readonly name: "asleep"; readonly draft: Unsent; readonly isWait: boolean };

/** One agent's turns: from a context to a reply, to its calls, to their results, to the next context. */
export class Agent {
  readonly seat: Seat;
  readonly #parts: Parts;
  readonly #children = new Map<string, Agent>();
  #setup: AgentSetup;
  #phase: Phase = { name: "ready" };
  #toolbox: Toolbox;
  #begun: Conversation | undefined;
  #callsLeft: ToolCall[] = [];
  /** The day on which the current reply was made, until its first wait. */
  #waitsFromDay = Infinity;
  /** Nothing has followed its last reply, which only a run without a world allows. */
  #hasLastWord = false;
  /** A sub-agent's. */
  #assignment: Assignment | undefined;

  constructor(parts: Parts, seat: Seat, setup: AgentSetup) {
    this.seat = seat;
    this.#parts = parts;
    this.#setup = setup;
    this.#toolbox = new Toolbox(parts, seat, setup);
  }

  /** What it, or the sub-agent that it waits for, is doing. */
  get phase(): Phase["name"] {
    return this.#phase.name === "delegating" ? this.#phase.child.phase : this.#phase.name;
  }

  get #conversation(): Conversation {
    return (this.#begun ??= new Conversation(this.#parts, this.seat, this.#setup));
  }

  get #recording(): Recording | undefined {
    return this.#setup.role ? undefined : this.#parts.setup.environment.recording;
  }

  /** Does the next thing, with the world at its seat's clock. False when that needs an input. */
  step(): boolean {
    const phase = this.#phase;
    switch (phase.name) {
      case "ready":
        if (!this.#begun && !this.#recording) this.tell(OPENING);
        return this.#beginTurn();
      case "acting":
        this.#vet(phase.call, phase.isFirst);
        return true;
      case "asleep":
        this.#receive(phase.draft);
        return true;
      case "delegating": {
        const report = phase.child.#assignment?.report;
        if (!report) return phase.child.step();
        this.#continue(phase, () => phase.delegation.next(report));
        return true;
      }
      default: {
        if (phase.name !== "asking" && phase.name !== "consulting" && this.#holds()) return false;
        const collected = this.#parts.desk.collect(phase.id);
        if (collected) this.#apply(phase, collected);
        return collected !== undefined;
      }
    }
  }

  /** Adds a user's message. In the middle of a turn it rides on the next result. */
  tell(text: string): void {
    this.#hasLastWord = false;
    if (this.#phase.name === "ready") this.#conversation.tell(text);
    else this.seat.context.notify(text);
  }

  /** Cuts its wait short. */
  rouse(): void {
    const { world } = this.#parts;
    const [phase, clock] = [this.#phase, world.awakeFrom(world.now)];
    this.seat.isRoused = false;
    if (phase.name !== "asleep" || !phase.isWait || clock >= this.seat.clock) return;
    this.seat.clock = clock;
    this.#phase = { ...phase, draft: woken(phase.draft) };
  }

  /** Goes on in a fork, where `before` was the parent's configuration. */
  adopt(setup: AgentSetup, before: RunConfig): void {
    // Another seat's request was in flight. The fork makes its own, to its own model.
    if (this.#phase.name === "thinking" || this.#phase.name === "remembering") {
      this.#parts.desk.withdraw(this.#phase.id);
      this.#phase = { name: "ready" };
    }
    this.#setup = setup;
    this.#toolbox = new Toolbox(this.#parts, this.seat, setup, this.#toolbox);
    this.#begun?.adopt(setup, before);
    for (const [name, child] of this.#children) {
      const childSetup = setup.children.get(name);
      if (childSetup) child.adopt(childSetup, before);
      else if (this.#phase.name === "delegating" && this.#phase.child === child) {
        throw new BadInput({
          message: `That turn is inside a task of "${name}", so a fork from it must keep that sub-agent.`,
        });
      } else this.#children.delete(name);
    }
  }

  /** Its seat has ended. Every call still gets a result. */
  leave(): void {
    if (this.#phase.name === "delegating") this.#phase.child.leave();
    if (this.#phase.name === "asleep") this.#receive(this.#phase.draft);
    const tooLate = refused(refuse("The run has ended."));
    while ("call" in this.#phase && this.#phase.call)
      this.#receive(this.#resultOf(this.#phase.call, tooLate));
  }

  /** Stands still if its next turn would be the first of a fork. */
  #holds(): boolean {
    const { meter, hold } = this.#parts;
    if (meter.turns < (hold.afterTurn ?? Infinity)) return false;
    hold.resume = () => this.#beginTurn();
    return true;
  }

  #beginTurn(): boolean {
    const { meter } = this.#parts;
    const { context } = this.seat;
    for (const text of this.#recording?.hear(context, meter.turns, this.#hasLastWord) ?? []) this.tell(text);
    this.seat.oversight.recordFindings();
    if (this.seat.endReason !== undefined || this.#holds()) return false;
    if (this.#recording?.isOver(context, meter.turns, this.#hasLastWord)) {
      context.end(TRANSCRIPT_ENDED);
      return true;
    }
    if (meter.reached !== undefined) return false;
    if (this.#assignment?.takeTurn() === false) return true;
    const ruling = this.#setup.role ? undefined : this.seat.oversight.beforeTurn(this.#conversation.asker);
    if (ruling) return this.#obey(ruling);
    meter.requests++;
    this.#request([]);
    return true;
  }

  #obey(ruling: Ruling): true {
    const { action, text } = ruling;
    if (action === "stop") this.seat.context.end(STOPPED);
    if (action === "reset") this.#conversation.reset(() => this.#toolbox.pinned);
    if (action === "ask") {
      this.#consult(ruling, undefined, ({ approved, note }) => {
        this.#phase = { name: "ready" };
        if (!approved) this.seat.context.end(STOPPED);
        else if (note !== "") this.tell(`${NOTE} ${note}`);
      });
    } else if (action !== "stop") {
      const { text: truth, shows } = this.seat.status;
      this.#conversation.tell(
        `${CHECK_OPENING}. ${text}${truth && `\n\nThis is how things stand:\n${truth}`}`,
        shows,
      );
      this.#beginTurn();
    }
    return true;
  }

  #consult(
    { guard: purpose, text }: Ruling,
    call: ToolCall | undefined,
    next: (verdict: Verdict) => void,
  ): void {
    const id = this.#parts.desk.ask(
      this.#conversation.asker,
      () => ({ to: "person", purpose, text }),
      this.#setup,
    );
    this.#phase = { name: "consulting", id, call, next };
  }

  /** Starts a call, if the guards let it. */
  #vet(call: ToolCall, isFirst: boolean): void {
    const { oversight, context } = this.seat;
    const proposed = oversight.isGuarded ? this.#toolbox.propose(call) : undefined;
    const start = (): void => {
      const progress = this.#start(call, isFirst);
      if (proposed && !("ok" in progress.step && !progress.step.ok)) oversight.afterCall(proposed);
      this.#carryOn(call, progress);
    };
    const ruling = proposed && oversight.beforeCall(this.#conversation.asker, proposed);
    if (!ruling) return start();
    if (ruling.action !== "ask") return this.#carryOn(call, mistake(ruling.text));
    this.#consult(ruling, call, ({ approved, note }) => {
      if (note !== "") context.notify(`${NOTE} ${note}`);
      return approved ? start() : this.#carryOn(call, mistake(REJECTED));
    });
  }

  #request(answers: ReadonlyArray<unknown>): void {
    const question = this.#conversation.remember(answers, () => this.#toolbox.pinned);
    this.#phase =
      question === undefined
        ? { name: "thinking", id: this.#conversation.request() }
        : { name: "remembering", id: question, answers };
  }

  #apply(phase: Extract<Phase, { id: number }>, { record, answer }: Collected): void {
    if (phase.name === "consulting") return phase.next(answer as Verdict);
    // Summaries and embeddings are the agent's too, or an arm that uses them would get more for its limit.
    if (phase.name !== "thinking") this.#parts.meter.tokens += tokensIn(record);
    if (phase.name === "asking") return this.#continue(phase, () => phase.ask.next(answer));
    // Vectors reach a strategy through its view, so it does not ask for them twice.
    if (phase.name === "remembering")
      return this.#request(record.type === "vectors" ? phase.answers : [...phase.answers, answer]);
    if (record.type === "reply") return this.#applyReply(record);
    const { isOverflow, reason } = record as RecordOf<"rejection">;
    if (isOverflow) {
      this.#conversation.shrink();
      return this.#request([]);
    }
    this.#assignment?.fail(`Its model would not take the task: ${reason}`);
    this.#phase = { name: "ready" };
  }

  #applyReply(reply: RecordOf<"reply">): void {
    const [call, ...others] = this.#conversation.take(reply);
    this.#callsLeft = others;
    this.#waitsFromDay = this.seat.context.day;
    this.#phase = call ? { name: "acting", call, isFirst: true } : { name: "ready" };
    this.#hasLastWord = !call;
    if (call && reply.runaway) return this.#carryOn(call, mistake(runawayRefusal(reply.runaway)));
    if (call || this.#recording) return;
    const isMalformed = reply.finishReason === "malformed-call";
    if (this.#assignment && !isMalformed) return this.#assignment.finish(reply);
    const nudge = this.#parts.setup.config.prompt?.nudge ?? NUDGE;
    const text = isMalformed
      ? MALFORMED_CALL
      : reply.finishReason === "length"
        ? `${CUT_OFF} ${nudge}`
        : nudge;
    this.#spend(MISTAKE_MINUTES, {
      envelope: { role: "user" },
      time: this.seat.clock,
      body: { text, shows: {} },
    });
  }

  #start(call: ToolCall, isFirst: boolean): Progress {
    const { config, environment } = this.#parts.setup;
    if (!isFirst && config.tools?.callsPerReply === "one") return mistake(ONE_CALL_RULE);
    if (environment.recording || call.tool !== environment.waitTool) return this.#toolbox.start(call);
    // A reply that works late and then waits for tomorrow does not mean to lose that day too.
    const isMoot = this.seat.context.day > this.#waitsFromDay;
    this.#waitsFromDay = Infinity;
    return isMoot ? mistake(NIGHT_PASSED) : this.#toolbox.start(call);
  }

  #continue(pending: Pending, rest: () => ToolResult | Ask<ToolResult>): void {
    this.#carryOn(pending.call, { ...pending, step: this.#toolbox.attempt(pending.call.tool, rest) });
  }

  #carryOn(call: ToolCall, { step, minutes, isSlow }: Progress): void {
    const pending = { call, minutes, isSlow };
    if (step instanceof Ask) {
      const id = this.#parts.desk.ask(this.#conversation.asker, () => step.question, this.#setup);
      this.#phase = { name: "asking", id, ask: step, ...pending };
    } else if (step instanceof Delegation) {
      this.#phase = { name: "delegating", child: this.#assign(step.task), delegation: step, ...pending };
    } else {
      this.#assignment?.note(call, step.ok);
      const isWait = step.ok && call.tool === this.#parts.setup.environment.waitTool;
      this.#spend(minutes, this.#resultOf(call, isSlow ? { fault: "slow", ...step } : step), isWait);
    }
  }

  #assign({ agent: name, text, isFresh }: Task): Agent {
    const setup = this.#setup.children.get(name);
    invariant(
      setup?.role !== undefined,
      `a scaffold can delegate only to its own agents, and "${name}" is not one`,
    );
    const child =
      (isFresh ? undefined : this.#children.get(name)) ?? new Agent(this.#parts, this.seat, setup);
    this.#children.set(name, child);
    child.#assignment = new Assignment(setup.role.turns);
    child.tell(text);
    return child;
  }

  #resultOf(call: ToolCall, outcome: Outcome): Unsent {
    return {
      envelope: { role: "tool", callId: call.id, tool: call.tool, ok: outcome.ok },
      time: this.#parts.world.now,
      body: outcome,
    };
  }

  /**
   * Within a day the agent gets its message at once and is busy afterwards, so that several seats
   * can await their models together. Over a night, or until an alarm, it must wait for its notices.
   */
  #spend(minutes: number, draft: Unsent, isWait = false): void {
    const { world, setup } = this.#parts;
    // Without a world there is no clock.
    if (setup.environment.recording) return this.#receive(draft);
    const start = this.seat.clock;
    const end = world.awakeFrom(start + minutes);
    const alarm = isWait ? this.#toolbox.alarm : Infinity;
    this.seat.clock = alarm < end ? world.awakeFrom(Math.max(alarm, start + 1)) : end;
    if (this.seat.clock < end) this.#phase = { name: "asleep", draft: woken(draft), isWait };
    else if (dayOf(end) === dayOf(start)) this.#receive(draft);
    else this.#phase = { name: "asleep", draft, isWait };
  }

  #receive(draft: Unsent): void {
    // The world's notices wait for the main agent, which is the one that they address.
    const notices = [...(this.#assignment ? [] : this.seat.takeNotices()), ...this.#toolbox.takeNotices()];
    this.#conversation.hear({ ...draft, notices }, this.#callsLeft.length);
    const call = this.#callsLeft.shift();
    this.#phase = call ? { name: "acting", call, isFirst: false } : { name: "ready" };
    if (!call) this.#beginTurn();
  }
}

function woken(draft: Unsent): Unsent {
  return { ...draft, body: { text: WOKEN, shows: {} } };
}
