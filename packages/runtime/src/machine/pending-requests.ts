import type { Embeddings, Json, Message, ModelOptions, ModelRequest, Question } from "@longhaul/core";
import { decodeVector, type RecordOf } from "@longhaul/journal";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import type { CurrentSetup } from "./current-setup.ts";
import type { Asker, ReplayLog } from "./replay-log.ts";

export type CountTokens = (message: Message) => number;
export type Arrival = RecordOf<"reply" | "rejection" | "answer" | "vectors">;

export interface AwaitedReply {
  readonly id: number;
  readonly to: "model";
  readonly seat: string;
  readonly model: string;
  /** The request is built on demand, since a replay sends nothing. */
  readonly request: () => ModelRequest;
  /** The request's size by the run's own tokenizer, for a model that reports no usage. */
  readonly inputTokens: () => number;
  /** Why a smaller context would not mend an overflow of this window. Undefined when it might. */
  readonly cannotShrink: (window: number | undefined) => string | undefined;
  /** The request is a sub-agent's. If its model refuses, the parent gets a tool error, and the run does not pause. */
  readonly mayFail: boolean;
  /** What a plugin's question is for, and what it needs of the reply. */
  readonly question?: { readonly purpose: string; readonly expects: RegExp | undefined };
}

export type Awaited =
  | AwaitedReply
  | { readonly id: number; readonly to: "person"; readonly purpose: string; readonly text: string }
  | { readonly id: number; readonly to: "source"; readonly source: string; readonly request: Json }
  | { readonly id: number; readonly to: "embedder"; readonly texts: ReadonlyArray<string> };

/** The model that a question goes to when it names none. */
export interface DefaultModel {
  readonly model: string;
  readonly modelOptions: ModelOptions;
}

export interface Collected {
  readonly record: Arrival;
  /** The value that the continuation of an `Ask` is given. */
  readonly answer: unknown;
}

/** The input and output tokens of a model's answer. */
export function tokensIn(arrival: Arrival): number {
  if (arrival.type === "reply") {
    const { inputTokens = 0, outputTokens = 0 } = arrival.harness?.otherUsage ?? {};
    return arrival.usage.inputTokens + arrival.usage.outputTokens + inputTokens + outputTokens;
  }
  return arrival.type === "vectors" ? arrival.inputTokens : 0;
}

/** For each kind of answer, whom the request must have gone to. */
const ANSWERS: Readonly<Record<Arrival["type"], ReadonlyArray<Awaited["to"] | undefined>>> = {
  reply: ["model"],
  rejection: ["model"],
  answer: ["source", "person"],
  vectors: ["embedder"],
};

/**
 * What a run has asked of the outside. Answers arrive in any order, and wait here until simulated
 * time reaches whoever asked.
 */
export class PendingRequests {
  private readonly current: CurrentSetup;
  private readonly log: ReplayLog;
  private readonly countTokens: CountTokens;
  private readonly open = new Map<number, Rebuilt<Awaited>>();
  /** Each answer that has yet to be collected, with the texts whose vectors it holds, if it holds any. */
  private readonly arrived = new Map<number, readonly [Arrival, ReadonlyArray<string>]>();
  private readonly vectors = new Map<string, Float32Array>();
  private lastId = 0;

  constructor(current: CurrentSetup, log: ReplayLog, countTokens: CountTokens) {
    this.current = current;
    this.log = log;
    this.countTokens = countTokens;
  }

  /** How many requests have been made in all. */
  get count(): number {
    return this.lastId;
  }

  get awaited(): Awaited[] {
    return [...this.open.values()].map(({ value }) => value as Awaited);
  }

  get embeddings(): Embeddings | undefined {
    return this.current.setup.config.embeddings && this.vectors;
  }

  forgetVectors(): void {
    this.vectors.clear();
  }

  /** Asks a model for an agent's next turn, and gives the request's id. */
  askForTurn(awaited: Omit<AwaitedReply, "id" | "to">): number {
    const id = ++this.lastId;
    this.await({ id, to: "model", ...awaited });
    return id;
  }

  /** Describes a request for a turn again, unless it has been answered. A snapshot holds only the request's id. */
  describeAgain(id: number, awaited: Omit<AwaitedReply, "id" | "to">): void {
    if (this.open.has(id)) this.await({ id, to: "model", ...awaited });
  }

  private await(awaited: Awaited): void {
    this.open.set(awaited.id, new Rebuilt(awaited));
  }

  /** Journals a plugin's question, and gives its id. In a replay the question is the journal's, and `create` is not called. */
  ask(asker: Asker, create: () => Question, fallback: DefaultModel, wholeRequest?: Json): number {
    const id = ++this.lastId;
    const { question } = this.log.keep({ type: "ask", id, ...asker }, () => {
      const made = create();
      return { question: made.to === "model" ? { ...made, model: made.model ?? fallback.model } : made };
    });
    if (question.to !== "model") {
      this.await({ id, ...question, ...(wholeRequest !== undefined && { request: wholeRequest }) });
      return id;
    }
    const { purpose, expects, briefing, text, model = fallback.model } = question;
    const { toolChoice: _, ...ownOptions } = fallback.modelOptions;
    const options = model === fallback.model ? ownOptions : {};
    this.await({
      id,
      to: "model",
      seat: asker.seat,
      model,
      request: () => ({
        briefing,
        messages: [{ role: "user", text }],
        tools: [],
        options,
        seed: String(this.current.setup.config.seed),
      }),
      inputTokens: () => this.countTokens({ role: "user", text: `${briefing}\n${text}` }),
      cannotShrink: () =>
        `It was a call for "${purpose}", which cannot be made shorter. Fork the run with a model for it that has a larger window.`,
      mayFail: false,
      question: { purpose, expects: expects === undefined ? undefined : new RegExp(expects, "im") },
    });
    return id;
  }

  /** Whether a request is still to be answered or collected. */
  has(id: number): boolean {
    return this.open.has(id) || this.arrived.has(id);
  }

  /** Forgets a question, and its answer if that has come. */
  withdraw(id: number): void {
    this.open.delete(id);
    this.arrived.delete(id);
  }

  accepts(arrival: Arrival): boolean {
    return ANSWERS[arrival.type].includes(this.open.get(arrival.request)?.value?.to);
  }

  deliver(arrival: Arrival): void {
    const awaited = this.open.get(arrival.request)?.value;
    this.arrived.set(arrival.request, [arrival, awaited?.to === "embedder" ? awaited.texts : []]);
    this.open.delete(arrival.request);
  }

  /** Hands over the answer to a request, once. Gives undefined while the answer has not arrived. */
  collect(id: number): Collected | undefined {
    const [record, texts = []] = this.arrived.get(id) ?? [];
    if (!record) return undefined;
    this.arrived.delete(id);
    if (record.type === "vectors") {
      texts.forEach((text, index) => this.vectors.set(text, decodeVector(record.vectors[index] as string)));
    }
    if (record.type !== "reply")
      return { record, answer: record.type === "answer" ? record.value : undefined };
    const { parts, finishReason, usage } = record;
    return { record, answer: { parts, finishReason, usage } };
  }
}
