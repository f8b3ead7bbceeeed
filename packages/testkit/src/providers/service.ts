import type { ModelReply, ModelRequest, Part, Usage } from "@longhaul/core";
import { draftAnswer } from "./answer.ts";
import { PromptCache } from "./cache.ts";
import type { Conversation } from "./conversation.ts";
import { Decoder } from "./decoder.ts";
import { type Fault, type FaultName, isStatusFault } from "./faults.ts";
import { isFields, parseJson, Rejection } from "./json.ts";
import type { ServiceOptions } from "./options.ts";
import { type Meaning, Prefixes } from "./prefixes.ts";
import type { Endpoint } from "./protocols.ts";
import { Signer } from "./signer.ts";
import { withoutOldest } from "./truncation.ts";
import type { Chunk, Incoming, Outgoing, Rendering, Wire } from "./wire.ts";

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
  "malformed-call": [],
  "stream-error": [{ type: "text", text: "Let me" }],
};

/** What a provider does with one request, apart from HTTP. */
export class Service {
  readonly #endpoint: Endpoint;
  readonly #options: ServiceOptions;
  readonly #signer: Signer;
  readonly #prefixes = new Prefixes();
  readonly #cache = new PromptCache();
  readonly #decoder = new Decoder();

  constructor(endpoint: Endpoint, options: ServiceOptions) {
    this.#endpoint = endpoint;
    this.#options = options;
    this.#signer = new Signer(endpoint.envPrefix);
  }

  async serve(request: Omit<Incoming, "body" | "options">, fault: Fault | undefined): Promise<Outcome> {
    const body = parseJson(request.text);
    const named = isFields(body) && typeof body.model === "string" ? body.model : "";
    const wire = this.#endpoint.wireOf({ path: request.path, model: named });
    const key = this.#endpoint.keyOf(request.headers);
    if (key !== this.#options.apiKey) return { outgoing: wire.fail("bad-key", { key }) };
    if (typeof fault === "object") return { outgoing: wire.fail(fault.kind, { ...fault, key }) };
    if (isStatusFault(fault)) return { outgoing: wire.fail(fault, { key }) };
    let model: string | undefined;
    try {
      if (!wire.route.test(request.path)) throw new Rejection(`Not found: ${request.path}`, { status: 404 });
      if (!isFields(body)) throw new Rejection("The request body is not valid JSON.");
      const incoming = { ...request, body, options: this.#options };
      const sent = wire.read(incoming);
      model = sent.model;
      const meaning = this.#prefixes.meaning(sent);
      const evidence = { meaning, signer: this.#signer, signs: this.#options.reasoning, text: request.text };
      return await this.#answer(wire, incoming, wire.profileOf(model).admit(sent, evidence), meaning, fault);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      return { outgoing: wire.reject(error, model), rejection: error.message };
    }
  }

  async #answer(
    wire: Wire,
    incoming: Incoming,
    admitted: Conversation,
    meaning: Meaning,
    fault: FaultName | undefined,
  ): Promise<Outcome> {
    const { contextWindow: windowTokens, reasoning, reportedShare, caching } = this.#options;
    const profile = wire.profileOf(admitted.model);
    const sentPrefixes = this.#prefixes.exact(admitted);
    const sentTokens = sentPrefixes.at(-1)?.tokens ?? 0;
    const overflow = wire.overflow(admitted, { inputTokens: sentTokens, windowTokens });
    if (overflow) return { outgoing: overflow };
    if (fault === "malformed-call" && wire.malformedCall) return { outgoing: wire.malformedCall };

    const isCut = sentTokens > windowTokens;
    const conversation = isCut ? withoutOldest(admitted, sentTokens - windowTokens) : admitted;
    const prefixes = isCut ? this.#prefixes.exact(conversation) : sentPrefixes;
    const inputTokens = Math.min(prefixes.at(-1)?.tokens ?? 0, windowTokens);
    const cache = caching === false ? new PromptCache() : this.#cache;
    const { readTokens, writtenTokens, hourTokens } = cache.use(prefixes, conversation.marker, profile.cache);
    const kept = isCut ? this.#prefixes.meaning(conversation) : meaning;
    const parts =
      (fault && PARTS_BY_FAULT[fault]) ??
      (await this.#ask(this.#decoder.decode(conversation, kept), incoming.signal));
    const { outputTokens, reasoningTokens, ...draft } = draftAnswer(parts, {
      conversation,
      profile,
      tag: meaning.whole,
      fault,
      // A server that truncates also shifts its window while it writes, so it never runs out of room.
      roomTokens: wire.truncates ? Infinity : windowTokens - inputTokens,
      signer: reasoning ? this.#signer : undefined,
    });
    const usage = {
      inputTokens: Math.floor(inputTokens * reportedShare),
      outputTokens,
      cachedTokens: Math.floor(Math.min(readTokens, inputTokens) * reportedShare),
      cacheWriteTokens: Math.floor(writtenTokens * reportedShare),
      reasoningTokens,
    };
    const hourWriteTokens = Math.floor(hourTokens * reportedShare);
    const rendering = wire.render({ ...draft, usage, hourWriteTokens }, incoming);
    const { streams } = conversation;
    const headers = streams ? { "content-type": rendering.contentType ?? "text/event-stream" } : undefined;
    const broken = brokenChunks(rendering, streams, fault);
    if (broken) return { outgoing: { status: 200, headers, chunks: broken, stalls: fault === "stall" } };
    const { opening, content, closing, whole } = rendering;
    const chunks = streams ? [opening, ...content, ...closing] : [JSON.stringify(whole)];
    return { outgoing: { status: 200, headers, chunks }, usage, costUsd: wire.costUsd?.(usage) };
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
): Chunk[] | undefined {
  if (fault !== "stall" && fault !== "cut-stream" && fault !== "stream-error") return undefined;
  const { opening, content, failure, whole } = rendering;
  if (!streams) return [JSON.stringify(whole).slice(0, -1)];
  if (fault === "stall") return [opening];
  return [opening, ...content, ...(fault === "stream-error" ? [failure] : [])];
}
