/** One game, as an OpenEnv client sees it. A trainer shows its model the `observation` alone, so no reward is in that. */
import { callsOf, type Message, type ToolSpec, textOf } from "@longhaul/core";
import { type Game, INTERRUPTED, REPLY_TOOL } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { REPLY } from "../mcp/shared-game.ts";
import { ClientError } from "./errors.ts";

export interface StepResult<Observation = object> {
  readonly observation: Observation;
  readonly reward: number | null;
  readonly done: boolean;
  readonly metadata?: object;
}

interface CallObservation {
  readonly tool_name: string;
  readonly result: string;
  readonly ok: boolean;
}

/** A run keeps its whole history in memory. This is over ten times what the reference writes and reads in a year. */
export const MOST_CHARACTERS = 20_000_000;

/** A refused answer takes no simulated time, so after this many the agent is taken to have said nothing. */
const MOST_REFUSALS = 3;

export class Episode {
  /** The length of all its actions and results so far. */
  characters = 0;
  readonly #game: Game;
  readonly #names: { readonly episode_id: string; readonly run_id: string | null };
  readonly #warn: ((message: string) => void) | undefined;
  #steps = 0;
  #refusalsInARow = 0;
  /** An episode that opens with a question, as for a summary, shows the business's briefing only after it. */
  #hasShownBriefing: boolean;

  constructor(
    game: Game,
    { id = game.id, isJournaled }: { readonly id: string | undefined; readonly isJournaled: boolean },
    warn: ((message: string) => void) | undefined,
  ) {
    this.#game = game;
    this.#names = { episode_id: id, run_id: isJournaled ? game.id : null };
    this.#warn = warn;
    this.#hasShownBriefing = !game.endsInWords;
  }

  /** The observation has no key `tools`, since OpenEnv's MCP client would take it for a list of tools and drop the rest. */
  get opening(): StepResult {
    this.#checkNotHalted();
    const { briefing, history, text, endsInWords, done } = this.#game;
    const observation = {
      briefing: endsInWords ? this.#taskBriefing : briefing,
      ...(history.length > 0 && { history: history.map(chatMessageOf) }),
      text,
    };
    return { observation, reward: null, done, metadata: this.state };
  }

  get tools(): ReadonlyArray<ToolSpec> {
    const { tools, endsInWords } = this.#game;
    return endsInWords ? [...tools, REPLY] : tools;
  }

  get isDone(): boolean {
    return this.#game.done;
  }

  get state(): object {
    const { summary, terminated, truncated, totalReward, ending } = this.#game;
    return {
      ...this.#names,
      step_count: this.#steps,
      seed: summary.seed,
      terminated,
      truncated,
      total_reward: totalReward,
      reason: ending?.reason ?? (summary.status === "failed" ? "failed" : null),
      score: ending?.score ?? null,
    };
  }

  /** Plays a turn of one call. An unknown tool or bad arguments are the agent's mistake, which the result explains. */
  async call(tool: string, args: unknown): Promise<StepResult<CallObservation>> {
    const game = this.#game;
    this.#checkNotHalted();
    if (game.done) throw new ClientError("SESSION_ERROR", "The episode is done. Reset to begin another.");
    const written = Predicate.isString(args) ? args : JSON.stringify(args);
    if (this.characters + tool.length + written.length > MOST_CHARACTERS)
      throw new ClientError(
        "CAPACITY_REACHED",
        `An episode's actions and results may have ${MOST_CHARACTERS / 1e6} million characters in all. Reset to begin another.`,
      );

    const { briefing, endsInWords, tools } = game;
    const isReply = endsInWords && (tool === REPLY_TOOL || tools.length === 0);
    const words =
      tool === REPLY_TOOL && Predicate.isObject(args) && Predicate.isString(args.text)
        ? args.text
        : undefined;
    if (isReply && words === undefined && ++this.#refusalsInARow <= MOST_REFUSALS) {
      const result = `That call was not made. Reply in words first: ${REPLY_TOOL} with {"text": "…"}.`;
      return {
        observation: { tool_name: tool, result, ok: false },
        reward: 0,
        done: false,
        metadata: this.state,
      };
    }
    this.#refusalsInARow = 0;
    const { ok, text, reward } = await (isReply ? game.reply({ text: words }) : game.step(tool, written));
    this.#steps++;
    this.characters += tool.length + written.length + text.length;
    this.#checkNotHalted();
    const result = [text, this.#changeOfRole(briefing, endsInWords)].filter(Boolean).join("\n\n");
    return { observation: { tool_name: tool, result, ok }, reward, done: game.done, metadata: this.state };
  }

  /** Some trainers list the tools only once, so a sub-agent's tools are put into words too. */
  get #taskBriefing(): string {
    const tools = JSON.stringify(this.tools.map(listed));
    return `For now you have this briefing and these tools. End with ${REPLY_TOOL}.\n\n${this.#game.briefing}\n\n${tools}`;
  }

  #changeOfRole(earlierBriefing: string, endedInWords: boolean): string {
    const { briefing, endsInWords, done } = this.#game;
    if (done) return "";
    if (endsInWords) return endedInWords && briefing === earlierBriefing ? "" : this.#taskBriefing;
    if (!endedInWords) return "";
    if (this.#hasShownBriefing) return "You have your own briefing and tools again.";
    this.#hasShownBriefing = true;
    return `Now you have your own tools, and this briefing.\n\n${briefing}`;
  }

  /** A pause or a fault is not the agent's doing, so it is an error, and never an ending that a trainer would learn from. */
  #checkNotHalted(): void {
    const { status, summary } = this.#game;
    if (status !== "paused" && status !== "failed") return;
    const { run_id: id } = this.#names;
    // Episodes are interrupted only when the user stops the server, which needs no warning.
    if (summary.endReason !== INTERRUPTED)
      this.#warn?.(`${id === null ? "An episode" : `Run "${id}"`} has ${status}: ${summary.endReason}`);
    throw new ClientError(
      "EXECUTION_ERROR",
      `The episode has ${status}, through no fault of the agent's. The server's log says why. Reset to begin another.`,
    );
  }
}

export function listed({ name, description, parameters }: ToolSpec): object {
  return { name, description, input_schema: parameters };
}

/** Gives a message in the form of Chat Completions, which chat templates take. */
function chatMessageOf(message: Message): object {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  const calls = callsOf(message.parts).map(({ id, tool, arguments: written }) => ({
    id,
    type: "function",
    function: { name: tool, arguments: written },
  }));
  return {
    role: "assistant",
    content: textOf(message.parts),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}
