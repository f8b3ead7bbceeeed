import type { Embedder, EmbedderReply } from "@longhaul/core";
import { listedCost } from "./prices.ts";
import type { Protocol } from "./protocols.ts";
import { serviceOf } from "./service.ts";

/** The embedding model `PREFIX/ID`, at an OpenAI-compatible `/embeddings`. */
export function connectEmbedder(name: string, protocol: Protocol): Embedder {
  const service = serviceOf(name, protocol);
  const costOf = (inputTokens: number): number | undefined =>
    listedCost(service.prefix, service.id, { inputTokens, outputTokens: 0 });

  async function attempt(texts: ReadonlyArray<string>, abortSignal: AbortSignal): Promise<EmbedderReply> {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const client = createOpenAICompatible({ ...service.connection, name: "compatible" }).embeddingModel(
      service.id,
    );
    const { embeddings, usage } = await client.doEmbed({
      values: texts.map((text) => text.toWellFormed()),
      abortSignal,
    });
    return { vectors: embeddings, inputTokens: usage?.tokens, costUsd: usage && costOf(usage.tokens) };
  }

  return {
    isPriced: costOf(1) !== undefined,
    embed: (texts, context) => service.call((signal) => attempt(texts, signal), context),
  };
}
