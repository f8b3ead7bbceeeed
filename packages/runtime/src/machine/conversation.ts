import { isDeepStrictEqual } from "node:util";
import {
  callsOf,
  dayOf,
  type Facts,
  type Message,
  ONE_CALL_RULE,
  type Part,
  type ToolCall,
} from "@longhaul/core";
import type { RecordOf, RunConfig } from "@longhaul/journal";
import type { AgentSetup } from "../setup/agent-setup.ts";
import { compose, type Draft } from "./compose.ts";
import { History } from "./history.ts";
import { Memory } from "./memory.ts";
import type { Parts } from "./parts.ts";
import type { Seat } from "./seat.ts";
import type { Asker } from "./tape.ts";
import { specsOf } from "./toolbox.ts";

type Profile = Pick<RecordOf<"agent">, "briefing" | "tools" | "tokens">;

/** Enough for a time stamp, a line of text and the marker of a clip. */
const SMALLEST_RESULT_TOKENS = 60;

const LOST_TURN =
  "Your last reply and its results were too long for your context, and are left out. Its calls were answered as usual.";

/** What passes between one agent and its model: the briefing, the history, and each request. */
export class Conversation {
  readonly #parts: Parts;
  readonly #seat: Seat;
  readonly #history = new History();
  readonly #memory: Memory;
  readonly #callIds = new Set<string>();
  #agent: AgentSetup;
  #profile: Profile;
  /** The tokens of the history when the current turn began. */
  #turnStart = 0;

  constructor(parts: Parts, seat: Seat, agent: AgentSetup) {
    this.#parts = parts;
    this.#seat = seat;
    this.#agent = agent;
    this.#memory = new Memory(parts, this.#history, agent);
    this.#profile = parts.tape.keep({ type: "agent", ...this.asker }, () => ({
      model: agent.model,
      ...this.#memory.unboundedWindow,
      ...this.#newProfile(),
    }));
  }

  get asker(): Required<Asker> {
    return {
      seat: this.#seat.name,
      agent: this.#agent.name,
      time: Math.max(this.#seat.clock, this.#parts.world.now),
    };
  }

  /** Goes on in a fork. What the fork did not change stays word for word as the parent had it. */
  adopt(agent: AgentSetup, before: RunConfig): void {
    // Imported replies lack their signatures, so even their own model must take them as another's.
    const isImported = this.#parts.setup.environment.recording?.isFork(this.#seat.context) === false;
    if (agent.model !== this.#agent.model || isImported) this.#history.handOver();
    // A tool loop that began under one effort may lack the reasoning that another requires.
    if (agent.modelOptions.reasoningEffort !== this.#agent.modelOptions.reasoningEffort)
      this.#history.breakPrefix();
    this.#agent = agent;
    this.#memory.adopt(agent);
    const { tape, setup } = this.#parts;
    const { briefing, tools, tokens } = this.#profile;
    const isAsBefore =
      isDeepStrictEqual(before.incident?.tools, setup.config.incident?.tools) &&
      (["settings", "scaffolds", "seats", "tools", "prompt"] as const).every((key) =>
        isDeepStrictEqual(before[key], setup.config[key]),
      );
    this.#profile = tape.keep({ type: "agent", ...this.asker }, () => ({
      model: agent.model,
      continues: true,
      ...this.#memory.unboundedWindow,
      ...(isAsBefore ? { briefing, tools, tokens } : this.#newProfile()),
    }));
    if (briefing !== this.#profile.briefing || !isDeepStrictEqual(tools, this.#profile.tools))
      this.#history.breakPrefix();
  }

  #newProfile(): Profile {
    const { setup, countTokens } = this.#parts;
    const { prompt = {}, tools: levers } = setup.config;
    const paragraphs = this.#agent.role
      ? [this.#agent.role.briefing]
      : [prompt.briefing ?? setup.environment.briefing(this.#seat.context), prompt.append];
    const briefing = [...paragraphs, levers?.callsPerReply === "one" && ONE_CALL_RULE]
      .filter(Boolean)
      .join("\n\n");
    const recorded = this.#agent.role ? undefined : setup.environment.recording?.tools(this.#seat.context);
    const own = specsOf(this.#agent, setup.config);
    const tools = [...(recorded ?? []).filter(({ name }) => !own.some((each) => each.name === name)), ...own];
    return { briefing, tools, tokens: countTokens({ role: "user", text: briefing + JSON.stringify(tools) }) };
  }

  /** Adds a user's message between turns. The last turn's results take none of its room. */
  tell(text: string, shows: Facts = {}): void {
    this.#turnStart = this.#history.tokens;
    this.hear({ envelope: { role: "user" }, time: this.asker.time, body: { text, shows }, notices: [] });
    this.#memory.insistOnLast();
  }

  /** Adds a message to the history. It is clipped so that the results of `callsLeft` more calls still fit. */
  hear(draft: Draft, callsLeft = 0): void {
    const { tape, countTokens, setup } = this.#parts;
    const history = this.#history;
    const { limit } = this.#memory;
    const taken = (history.entries[0]?.tokens ?? 0) + history.pinnedTokens + history.tokens - this.#turnStart;
    const room = Math.max(
      SMALLEST_RESULT_TOKENS,
      Math.min(limit - taken - callsLeft * SMALLEST_RESULT_TOKENS, limit / 2),
    );
    const { fault } = draft.body;
    this.#seat.recordFacts();
    const place = { type: "message", ...this.asker, time: draft.time, message: draft.envelope } as const;
    const { message, tokens } = tape.keep(place, () => ({
      ...compose(draft, room, countTokens, !setup.environment.recording),
      ...(fault && { fault }),
    }));
    this.#append(message, tokens);
  }

  /** Settles the context, or gives the id of a question that the memory strategy needs answered first. */
  remember(answers: ReadonlyArray<unknown>, notes: () => string): number | undefined {
    if (answers.length === 0) this.#explainLostTurn(notes);
    return this.#memory.prepare(this.asker, answers, notes);
  }

  /** A turn that no trim can keep would leave the agent with its opening message, back on day 1. */
  #explainLostTurn(notes: () => string): void {
    const { next } = this.#parts.tape;
    // A replay goes by the journal, which may be older than this rule.
    if (!this.#memory.isOverBudget || (next ? next.type !== "message" : !this.#memory.losesLastTurn(notes)))
      return;
    const last = this.#history.entries.at(-1)?.message;
    this.tell(`${LOST_TURN}${last?.role === "tool" ? ` The last result was:\n\n${last.text}` : ""}`);
  }

  reset(notes: () => string): void {
    this.#memory.empty(this.asker, notes);
  }

  shrink(): void {
    this.#memory.shrink();
  }

  /** Puts the context to the model, and gives the request's id. */
  request(): number {
    const { desk, tape, setup, trial } = this.#parts;
    const { briefing, tools, tokens } = this.#profile;
    const { model, modelOptions: options, role } = this.#agent;
    const history = this.#history;
    const seed = [setup.config.seed, this.#seat.name, ...(trial === undefined ? [] : [trial])].join("/");
    const id = desk.awaitReply({
      seat: this.#seat.name,
      model,
      request: () => ({ briefing, tools, options, seed, ...history.sent }),
      inputTokens: () => tokens + history.contextTokens,
      cannotShrink: (window) => this.#whyNoRoom(window),
      mayFail: role !== undefined,
    });
    const { contextTokens, tokens: historyTokens, evictedTokens, trims } = history;
    const observed = this.#seat.oversight.takeCount();
    tape.emit({
      type: "request",
      id,
      ...this.asker,
      contextTokens,
      contextLimit: this.#memory.limit,
      historyTokens,
      evictedTokens,
      trims,
      ...(observed > 0 && { observed }),
    });
    return id;
  }

  #whyNoRoom(window: number | undefined): string | undefined {
    const { tokens } = this.#profile;
    const { maxOutputTokens: reserved = 0 } = this.#agent.modelOptions;
    const { smallestBudget } = this.#memory;
    const isHopeless =
      this.#history.contextTokens <= smallestBudget ||
      tokens + reserved + smallestBudget > (window ?? Infinity);
    if (!isHopeless) return undefined;
    const output = reserved > 0 ? `, and "modelOptions.maxOutputTokens" reserves ${reserved}` : "";
    return `The briefing and tools take ${tokens} tokens${output}, which leaves too little of the model's window${window ? ` of ${window}` : ""}. Give the model a larger one and resume, or fork to another.`;
  }

  /** Makes a reply the next turn, and gives its calls. */
  take(reply: RecordOf<"reply">): ToolCall[] {
    const { tape, meter } = this.#parts;
    tape.emit({ type: "turn", turn: ++meter.turns, request: reply.request, ...this.asker });
    meter.tokens += reply.usage.inputTokens + reply.usage.outputTokens;
    this.#seat.countOutput(reply.usage.outputTokens);
    const parts = reply.parts.map((part) => this.#withUniqueId(part));
    this.#turnStart = this.#history.tokens;
    this.#append({ role: "assistant", parts }, reply.tokens);
    return callsOf(parts);
  }

  /** Some servers leave ids out, or number each reply's calls from zero. */
  #withUniqueId(part: Part): Part {
    if (part.type !== "call") return part;
    let { id } = part;
    for (let count = this.#callIds.size; id === "" || this.#callIds.has(id); count++)
      id = `c${String(count).padStart(8, "0")}`;
    this.#callIds.add(id);
    return { ...part, id };
  }

  #append(message: Message, tokens: number): void {
    this.#history.append({ message, tokens, day: dayOf(this.#parts.world.now) });
    this.#parts.meter.messages++;
  }
}
