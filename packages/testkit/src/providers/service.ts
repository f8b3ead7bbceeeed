import type { Model, ModelReply, ModelRequest, Part, Usage } from "@longhaul/core";
import { draftAnswer } from "./answer.ts";
import { PromptCache } from "./cache.ts";
import type { Conversation } from "./conversation.ts";
import { Decoder } from "./decoder.ts";
import { type Fault, type FaultName, isStatusFault } from "./faults.ts";
import { isFields, parseJson, Rejection } from "./json.ts";
import { Notary } from "./notary.ts";
import { type Meaning, Prefixes } from "./prefixes.ts";
import type { Incoming, Outgoing, Rendering, Wire } from "./wire.ts";

export interface ServiceOptions {
  /** Plays behind the wire, say an operator. By default every reply is "OK." */
  readonly model: Pick<Model, "reply">;
  /** Any other key gets a 401. */
  readonly apiKey: string;
  /** Whether replies begin with signed reasoning, where the model and the request allow. Default: true. */
  readonly reasoning: boolean;
  /** In the mock's tokens, of four characters each. Default: a million. */
  readonly contextWindow: number;
  /** The share of the input that usage owns up to, as when a server truncates silently. Default: 1. */
  readonly reportedShare: number;
}

export interface Outcome {
  readonly outgoing: Outgoing;
  readonly rejection?: string;
  readonly usage?: Usage;
  readonly costUsd?: number;
}

/** These never reach the model, so that a scripted one does not lose a reply to them. */
const PARTS_BY_FAULT: Partial<Record<FaultName, ReadonlyArray<Part>>> = {
  refusal: [],
  empty: [],
  stall: [],
  "stream-error": [{ type: "text", text: "Let me" }],
};

/** What a provider does with one request, apart from HTTP. */
export class Service {
  readonly #wire: Wire;
  readonly #options: ServiceOptions;
  readonly #notary: Notary;
  readonly #prefixes = new Prefixes();
  readonly #cache = new PromptCache();
  readonly #decoder = new Decoder();

  constructor(wire: Wire, options: ServiceOptions) {
    this.#wire = wire;
    this.#options = options;
    this.#notary = new Notary(wire.envPrefix);
  }

  async serve(request: Omit<Incoming, "body">, fault: Fault | undefined): Promise<Outcome> {
    const wire = this.#wire;
    const key = wire.keyOf(request.headers);
    if (key !== this.#options.apiKey) return { outgoing: wire.fail("bad-key", { key }) };
    if (typeof fault === "object") return { outgoing: wire.fail(fault.kind, { ...fault, key }) };
    if (isStatusFault(fault)) return { outgoing: wire.fail(fault, { key }) };
    let model: string | undefined;
    try {
      if (!wire.route.test(request.path)) throw new Rejection(`Not found: ${request.path}`, { status: 404 });
      const body = parseJson(request.text);
      if (!isFields(body)) throw new Rejection("The request body is not valid JSON.");
      const incoming = { ...request, body };
      const sent = wire.read(incoming);
      model = sent.model;
      const meaning = this.#prefixes.meaning(sent);
      const evidence = { meaning, notary: this.#notary, signs: this.#options.reasoning, text: request.text };
      return await this.#answer(incoming, wire.profileOf(model).admit(sent, evidence), meaning, fault);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      return { outgoing: wire.reject(error, model), rejection: error.message };
    }
  }

  async #answer(
    incoming: Incoming,
    conversation: Conversation,
    meaning: Meaning,
    fault: FaultName | undefined,
  ): Promise<Outcome> {
    const { contextWindow: windowTokens, reasoning, reportedShare } = this.#options;
    const profile = this.#wire.profileOf(conversation.model);
    const prefixes = this.#prefixes.exact(conversation);
    const inputTokens = prefixes.at(-1)?.tokens ?? 0;
    const overflow = this.#wire.overflow(conversation, { inputTokens, windowTokens });
    if (overflow) return { outgoing: overflow };

    const { readTokens, writtenTokens } = this.#cache.use(prefixes, conversation.marker, profile.cache);
    const parts =
      (fault && PARTS_BY_FAULT[fault]) ??
      (await this.#ask(this.#decoder.decode(conversation, meaning), incoming.signal));
    const { outputTokens, reasoningTokens, ...draft } = draftAnswer(parts, {
      conversation,
      profile,
      tag: meaning.whole,
      fault,
      roomTokens: windowTokens - inputTokens,
      notary: reasoning ? this.#notary : undefined,
    });
    const usage = {
      inputTokens: Math.floor(inputTokens * reportedShare),
      outputTokens,
      cachedTokens: Math.floor(readTokens * reportedShare),
      cacheWriteTokens: Math.floor(writtenTokens * reportedShare),
      reasoningTokens,
    };
    const rendering = this.#wire.render({ ...draft, usage }, incoming);
    const { streams } = conversation;
    const broken = brokenChunks(rendering, streams, fault);
    if (broken) return { outgoing: { status: 200, streams, chunks: broken, stalls: fault === "stall" } };
    const { opening, content, closing, whole } = rendering;
    const chunks = streams ? [opening, ...content, ...closing] : [JSON.stringify(whole)];
    return { outgoing: { status: 200, streams, chunks }, usage, costUsd: this.#wire.costUsd?.(usage) };
  }

  async #ask(request: ModelRequest, signal: AbortSignal): Promise<ReadonlyArray<Part>> {
    const { parts } = (await this.#options.model.reply(request, {
      signal,
      warn: () => {},
    })) as Partial<ModelReply>;
    if (!parts) throw new Error("The model behind a mock must reply with parts, or a promise of them.");
    return parts;
  }
}

function brokenChunks(
  rendering: Rendering,
  streams: boolean,
  fault: FaultName | undefined,
): string[] | undefined {
  if (fault !== "stall" && fault !== "cut-stream" && fault !== "stream-error") return undefined;
  const { opening, content, failure, whole } = rendering;
  if (!streams) return [JSON.stringify(whole).slice(0, -1)];
  if (fault === "stall") return [opening];
  return [opening, ...content, ...(fault === "stream-error" ? [failure] : [])];
}
