import { isDeepStrictEqual } from "node:util";
import {
  callsOf,
  dayOf,
  type Facts,
  type Message,
  ONE_CALL_RULE,
  type Part,
  type Shown,
  type ToolCall,
  type ToolMessage,
} from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { specsOf } from "../setup/tool-specs.ts";
import type { AgentParts } from "./agent-parts.ts";
import { compose, type UnsentMessage } from "./compose.ts";
import { History } from "./history.ts";
import { Memory } from "./memory.ts";
import type { AwaitedReply } from "./pending-requests.ts";
import type { Asker } from "./replay-log.ts";
import type { Scaffolds } from "./scaffolds.ts";

/** What goes before the messages in every request, with its size in tokens. */
type Profile = Pick<RecordOf<"agent">, "briefing" | "tools" | "tokens">;

/** This many tokens are enough for a time stamp, a line of text and the marker of a clip. */
const SMALLEST_RESULT_TOKENS = 60;

const LOST_TURN =
  "Your last reply and its results were too long for your context, and are left out. Its calls were answered as usual.";

/** What passes between one agent and its model: the briefing, the history, and each request. */
export class Conversation {
  readonly history = new History();
  readonly memory: Memory;
  /** The calls of the latest reply that have no result yet, in order. */
  unansweredCalls: ToolCall[] = [];
  private readonly agent: AgentParts;
  private readonly callIds = new Set<string>();
  private currentProfile: Profile;
  /** The number of the agent's latest turn, and how many calls it made. */
  private latestTurn = { turn: 0, calls: 0 };
  /** The tokens of the history when the current turn began. */
  private tokensBeforeTurn = 0;

  constructor(agent: AgentParts, scaffolds: Scaffolds) {
    this.agent = agent;
    this.memory = new Memory(agent, this.history, scaffolds);
    this.currentProfile = agent.run.log.keep({ type: "agent", ...this.asker }, () => ({
      model: agent.setup.model,
      ...this.memory.unboundedWindow,
      ...this.newProfile(),
    }));
  }

  get profile(): Profile {
    return this.currentProfile;
  }

  /** The seat, agent and time that go on each of this agent's records, whether or not the record asks anything. */
  get asker(): Required<Asker> {
    const { seat, setup, run } = this.agent;
    return { seat: seat.name, agent: setup.name, time: Math.max(seat.clock, run.world.now) };
  }

  /** Journals the model, briefing and tools with which the agent goes on in a fork. */
  recordProfileInFork(keepsProfile: boolean): void {
    const { run, setup } = this.agent;
    const { briefing, tools, tokens } = this.currentProfile;
    this.currentProfile = run.log.keep({ type: "agent", ...this.asker }, () => ({
      model: setup.model,
      continues: true,
      ...this.memory.unboundedWindow,
      ...(keepsProfile ? { briefing, tools, tokens } : this.newProfile()),
    }));
    if (briefing !== this.currentProfile.briefing || !isDeepStrictEqual(tools, this.currentProfile.tools))
      this.history.breakPrefix();
  }

  /** Adds a user's message between turns. The last turn's results take none of its room. */
  tell(text: string, shows: Facts = {}, isFreeText = false): void {
    this.tokensBeforeTurn = this.history.tokens;
    this.add({ envelope: { role: "user" }, time: this.asker.time, body: { text, shows, isFreeText } }, []);
    this.memory.insistOnLastMessage();
  }

  /** Adds a message to the history. It is clipped so that the results of the turn's other calls still fit the window. */
  add(unsent: UnsentMessage, notices: ReadonlyArray<Shown>, hasNotes = false): void {
    const { run, seat, surroundings } = this.agent;
    const { envelope, time, body } = unsent;
    if (envelope.role === "tool") this.unansweredCalls.shift();
    seat.recordFacts();
    const { message, tokens } = run.log.keep(
      { type: "message", ...this.asker, time, message: envelope },
      () => ({
        ...compose(
          { ...unsent, stamp: surroundings.timeStamp(time), notices },
          this.roomForMessage,
          run.countTokens,
        ),
        ...((hasNotes || body.isFreeText) && { hasNotes: true }),
        ...(body.fault && { fault: body.fault }),
      }),
    );
    this.append(message, tokens);
  }

  /** Journals the result of a call that a tool made, and gives its text as the journal has it. */
  recordInnerCall({ envelope, time, body }: UnsentMessage, args: string): string {
    const { run, seat } = this.agent;
    const { turn, calls } = this.latestTurn;
    seat.recordFacts();
    const { message } = run.log.keep({ type: "call", ...this.asker, time, message: envelope }, () => ({
      turn,
      index: calls - this.unansweredCalls.length,
      via: (this.unansweredCalls[0] as ToolCall).tool,
      arguments: args,
      message: { ...envelope, text: body.text } as ToolMessage,
      ...(body.fault && { fault: body.fault }),
    }));
    return message.text;
  }

  /** Settles the context, or gives the id of a question that the memory strategy needs answered first. */
  prepareContext(answers: ReadonlyArray<unknown>): number | undefined {
    if (answers.length === 0) this.explainLostTurn();
    return this.memory.prepare(this.asker, answers);
  }

  /** Puts the context to the model, and gives the request's id. */
  request(): number {
    const { run, seat } = this.agent;
    const { history } = this;
    const id = run.requests.askForTurn(this.awaitedReply());
    const { contextTokens, tokens: historyTokens, evictedTokens, trims } = history;
    const observed = seat.guards.takeObservationCount();
    run.log.emit({
      type: "request",
      id,
      ...this.asker,
      contextTokens,
      contextLimit: this.memory.limit,
      historyTokens,
      evictedTokens,
      trims,
      ...(observed > 0 && { observed }),
    });
    return id;
  }

  /** Describes the request for the agent's next turn to whoever is to fetch the reply. */
  awaitedReply(): Omit<AwaitedReply, "id" | "to"> {
    const { run, seat, setup } = this.agent;
    const { briefing, tools, tokens } = this.currentProfile;
    const { model, modelOptions: options } = setup;
    const { history } = this;
    const seed = [
      run.setup.config.seed,
      seat.name,
      ...(run.trialOrRepeat === undefined ? [] : [run.trialOrRepeat]),
    ].join("/");
    return {
      seat: seat.name,
      model,
      request: () => ({ briefing, tools, options, seed, ...history.sent }),
      inputTokens: () => tokens + history.contextTokens,
      cannotShrink: (window) => this.whyNoRoom(window),
      mayFail: setup.subAgentSpec !== undefined,
    };
  }

  /** Makes a reply the next turn, and gives its calls. */
  takeReply(reply: RecordOf<"reply">): ToolCall[] {
    const { run, seat } = this.agent;
    run.log.emit({ type: "turn", turn: ++run.meter.turns, request: reply.request, ...this.asker });
    seat.countOutput(reply.usage.outputTokens + (reply.harness?.otherUsage?.outputTokens ?? 0));
    const parts = reply.parts.map((part) => this.withUniqueId(part));
    this.tokensBeforeTurn = this.history.tokens;
    this.append({ role: "assistant", parts }, reply.tokens);
    this.unansweredCalls = callsOf(parts);
    this.latestTurn = { turn: run.meter.turns, calls: this.unansweredCalls.length };
    return callsOf(parts);
  }

  private newProfile(): Profile {
    const { run, seat, setup, surroundings } = this.agent;
    const { config, environment } = run.setup;
    const paragraphs = setup.subAgentSpec
      ? [setup.subAgentSpec.briefing]
      : [config.prompt?.briefing ?? environment.briefing(seat.context), config.prompt?.append];
    const ofScaffolds = setup.scaffolds.map(({ scaffold, options }) => scaffold.briefing?.(options));
    const briefing = [...paragraphs, ...ofScaffolds, config.tools?.callsPerReply === "one" && ONE_CALL_RULE]
      .filter(Boolean)
      .join("\n\n");
    const recorded = setup.subAgentSpec ? [] : surroundings.recordedTools();
    const own = specsOf(setup, config);
    const tools = [...recorded.filter(({ name }) => !own.some((each) => each.name === name)), ...own];
    return {
      briefing,
      tools,
      tokens: run.countTokens({ role: "user", text: briefing + JSON.stringify(tools) }),
    };
  }

  /** A whole turn must fit beside the opening message and the pinned notes, and no message may take over half the window. */
  private get roomForMessage(): number {
    const { entries, pinnedTokens, tokens } = this.history;
    const { limit } = this.memory;
    const taken = (entries[0]?.tokens ?? 0) + pinnedTokens + tokens - this.tokensBeforeTurn;
    const reserved = this.unansweredCalls.length * SMALLEST_RESULT_TOKENS;
    return Math.max(SMALLEST_RESULT_TOKENS, Math.min(limit - taken - reserved, limit / 2));
  }

  /**
   * Tells the agent when its last turn is too long for any trim to keep. It would otherwise be left with its
   * opening message, as if it were back on day 1.
   */
  private explainLostTurn(): void {
    if (!this.memory.isOverBudget) return;
    const { next } = this.agent.run.log;
    // A replay goes by the journal, which may be older than this rule.
    const isLost = next ? next.type === "message" : this.memory.losesLastTurn();
    if (!isLost) return;
    const last = this.history.entries.at(-1)?.message;
    this.tell(`${LOST_TURN}${last?.role === "tool" ? ` The last result was:\n\n${last.text}` : ""}`);
  }

  private whyNoRoom(window: number | undefined): string | undefined {
    const { tokens } = this.currentProfile;
    const { maxOutputTokens: reserved = 0 } = this.agent.setup.modelOptions;
    const { smallestBudget } = this.memory;
    const isHopeless =
      this.history.contextTokens <= smallestBudget ||
      tokens + reserved + smallestBudget > (window ?? Infinity);
    if (!isHopeless) return undefined;
    const output = reserved > 0 ? `, and "modelOptions.maxOutputTokens" reserves ${reserved}` : "";
    return `The briefing and tools take ${tokens} tokens${output}, which leaves too little of the model's window${window ? ` of ${window}` : ""}. Give the model a larger one and resume, or fork to another.`;
  }

  /** Gives a call a unique id. Some servers leave ids out, or number each reply's calls from zero. */
  private withUniqueId(part: Part): Part {
    if (part.type !== "call") return part;
    let { id } = part;
    for (let count = this.callIds.size; id === "" || this.callIds.has(id); count++)
      id = `c${String(count).padStart(8, "0")}`;
    this.callIds.add(id);
    return { ...part, id };
  }

  private append(message: Message, tokens: number): void {
    const { run } = this.agent;
    this.history.append({ message, tokens, day: dayOf(run.world.now) });
    run.meter.messages++;
  }
}
