import {
  type Embedder,
  type MemoryStrategy,
  type Model,
  type ModelReply,
  type ModelRequest,
  Overflow,
  sum,
  visibleText,
} from "@longhaul/core";
import { type RunSummary } from "@longhaul/journal";
import { type Host, Registry, resumeRun, startRun } from "@longhaul/runtime";
import { type Rule, watched } from "./rules.ts";
import { answerTo, BRIEFING, environment, notes, replyIn, type Scenario, vectorOf } from "./scenario.ts";

export interface Subject {
  readonly strategy: MemoryStrategy;
  /** As under `memory` in a run configuration. */
  readonly options: Readonly<Record<string, unknown>>;
}

/** A request that a model answered: the agent's, or the strategy's own. */
export interface Sent {
  readonly turn: number;
  /** The briefing, and then each message. */
  readonly texts: ReadonlyArray<string>;
}

const STOPPED = "stopped on purpose";

/** One run of a strategy through the real runtime, with stand-ins for every model. */
export class Trial {
  readonly sent: Sent[] = [];
  /** The first for each rule. */
  readonly problems = new Map<Rule, string>();
  readonly #subject: Subject;
  readonly #scenario: Scenario;
  readonly #host: Host;
  #turn = 1;
  #opening: string | undefined;
  #stopsAt: (request: number) => boolean = () => false;

  constructor(subject: Subject, scenario: Scenario, host: Host) {
    this.#subject = subject;
    this.#scenario = scenario;
    const model: Model = { name: "stand-in", reply: (request) => this.#reply(request) };
    // Whatever a strategy names, a check must need no key and cost nothing.
    class StandIns extends Registry {
      override model = (): Model => model;
      override embedder = (): Embedder => ({ embed: (texts) => ({ vectors: texts.map(vectorOf) }) });
    }
    const plugin = {
      name: "check",
      environments: [environment],
      scaffolds: [notes],
      memory: [watched(subject.strategy, (rule, problem) => this.#complain(rule, problem))],
      sources: host.registry.sources.all,
    };
    this.#host = {
      ...host,
      registry: new StandIns([plugin]),
      onRecord: (record) => {
        if (record.type === "message") this.#opening ??= record.message.text;
      },
    };
  }

  /** Names a place in a complaint. */
  placeOf(turn: number): string {
    return `Seed ${this.#scenario.seed} (memory.tokens ${this.#scenario.tokens}), before turn ${turn}`;
  }

  /** Plays to the end. An outage stops the run at each of `stops`, and it is resumed after `meanwhile`. */
  async play(stops: ReadonlyArray<number> = [], meanwhile?: () => Promise<unknown>): Promise<this> {
    const { seed, turns, tokens, hasNotes, hasEmbeddings } = this.#scenario;
    const { strategy, options } = this.#subject;
    const left = new Set(stops);
    this.#stopsAt = (request) => left.delete(request);
    const config = {
      environment: environment.name,
      model: "stand-in",
      seed,
      memory: { ...options, name: strategy.name, tokens },
      scaffolds: hasNotes ? [notes.name] : [],
      embeddings: hasEmbeddings ? "stand-in/embeddings" : null,
      limits: { turns },
    };
    let summary = await startRun(config, undefined, this.#host);
    while (summary.status === "paused" && summary.endReason?.endsWith(STOPPED)) {
      await meanwhile?.();
      summary = await resumeRun(summary.id, {}, this.#host);
    }
    this.#judgeEnd(summary);
    return this;
  }

  #judgeEnd({ status, endReason }: RunSummary): void {
    // The runtime fails a run for a broken rule, which has been explained already.
    if (status === "finished" || this.problems.size > 0) return;
    this.#complain(
      "play",
      `the run ${status}. ${endReason} A strategy must cope with replies without a call, messages larger than the budget, and a model's answer that is empty or cut off.`,
    );
  }

  #complain(rule: Rule, problem: string): void {
    if (!this.problems.has(rule)) this.problems.set(rule, `${this.placeOf(this.#turn)}: ${problem}`);
  }

  #reply({ briefing, messages, tools }: ModelRequest): ModelReply {
    if (this.#stopsAt(this.sent.length)) throw new Error(STOPPED);
    const isTurn = tools.length > 0;
    if (isTurn && sum(messages, this.#host.countTokens) > this.#scenario.window)
      throw new Overflow({ message: "The context is too long." });
    const texts = [briefing, ...messages.map(visibleText)];
    this.sent.push({ turn: this.#turn, texts });
    if (!isTurn) return answerTo(this.#scenario, texts.join("\n"));
    if (briefing !== BRIEFING || texts[1] !== this.#opening) {
      this.#complain(
        "opening",
        "the request did not start with the briefing and the opening message as they were. Never change the history in place.",
      );
    }
    return replyIn(this.#scenario, this.#turn++);
  }
}
