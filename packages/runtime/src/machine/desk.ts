import type { Json, Message, ModelRequest, Question } from "@longhaul/core";
import type { RunConfig } from "../config.ts";
import type { RecordOf } from "../journal/records.ts";
import type { Asker, Tape } from "./tape.ts";

export type CountTokens = (message: Message) => number;
export type Arrival = RecordOf<"reply" | "answer">;

export interface AwaitedReply {
  readonly id: number;
  readonly to: "model";
  readonly model: string;
  /** Built on demand, since a replay sends nothing. */
  readonly request: () => ModelRequest;
  /** By the run's own tokenizer, for a model that reports no usage. */
  readonly inputTokens: () => number;
}

export interface AwaitedAnswer {
  readonly id: number;
  readonly to: "source";
  readonly source: string;
  readonly request: Json;
}

export type Awaited = AwaitedReply | AwaitedAnswer;

/**
 * What a run has asked of the outside. Answers arrive in any order, and wait here until simulated
 * time reaches whoever asked.
 */
export class Desk {
  readonly #config: RunConfig;
  readonly #tape: Tape;
  readonly #countTokens: CountTokens;
  readonly #open = new Map<number, Awaited>();
  readonly #arrived = new Map<number, Arrival>();
  #lastId = 0;

  constructor(config: RunConfig, tape: Tape, countTokens: CountTokens) {
    this.#config = config;
    this.#tape = tape;
    this.#countTokens = countTokens;
  }

  get awaited(): Awaited[] {
    return [...this.#open.values()];
  }

  awaitReply(awaited: Omit<AwaitedReply, "id" | "to">): number {
    const id = ++this.#lastId;
    this.#open.set(id, { id, to: "model", ...awaited });
    return id;
  }

  ask(asker: Asker, create: () => Question): number {
    const id = ++this.#lastId;
    const { question } = this.#tape.keep({ type: "ask", id, ...asker }, () => ({ question: create() }));
    if (question.to === "source") {
      this.#open.set(id, { id, ...question });
      return id;
    }
    const { briefing, text, model = this.#config.model } = question;
    const { toolChoice: _, ...ownOptions } = this.#config.modelOptions;
    this.#open.set(id, {
      id,
      to: "model",
      model,
      request: () => ({
        briefing,
        messages: [{ role: "user", text }],
        tools: [],
        options: model === this.#config.model ? ownOptions : {},
        seed: String(this.#config.seed),
      }),
      inputTokens: () => this.#countTokens({ role: "user", text: `${briefing}\n${text}` }),
    });
    return id;
  }

  accepts(arrival: Arrival): boolean {
    return this.#open.get(arrival.request)?.to === (arrival.type === "reply" ? "model" : "source");
  }

  deliver(arrival: Arrival): void {
    this.#open.delete(arrival.request);
    this.#arrived.set(arrival.request, arrival);
  }

  collect(id: number): Arrival | undefined {
    const arrival = this.#arrived.get(id);
    this.#arrived.delete(id);
    return arrival;
  }
}

/** What the continuation of an `Ask` is given. */
export function answerIn(arrival: Arrival): unknown {
  if (arrival.type === "answer") return arrival.value;
  const { parts, finishReason, usage } = arrival;
  return { parts, finishReason, usage };
}
